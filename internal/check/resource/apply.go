package resource

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured/unstructuredscheme"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"sigs.k8s.io/structured-merge-diff/v7/typed"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// typeConverterOf returns what server-side apply reads the objects of one version with. root replaces its schema.
func typeConverterOf(crd *schema.Unrolled, version int, root *schema.Node) (managedfields.TypeConverter, error) {
	one := *crd
	one.Spec.Versions = crd.Spec.Versions[version : version+1]
	one.Spec.Names.ListKind = cmp.Or(crd.Spec.Names.ListKind, crd.Kind()+"List")
	one.Roots = []*schema.Node{root}
	document, err := builder.BuildOpenAPIV3(one.V1(), one.Spec.Versions[0].Name, builder.Options{})
	if err != nil {
		return nil, err
	}
	return managedfields.NewTypeConverter(document.Components.Schemas, false)
}

// ApplyRefusals returns why server-side apply could not merge an object. No message holds a value.
func ApplyRefusals(types managedfields.TypeConverter, object *unstructured.Unstructured) []metav1.StatusCause {
	var causes []metav1.StatusCause
	refuse := func(kind metav1.CauseType, field, message string) {
		causes = append(causes, metav1.StatusCause{Type: kind, Field: field, Message: message})
	}
	if object.GetName() == "" {
		refuse(metav1.CauseTypeFieldValueRequired, "metadata.name", "server-side apply needs a name")
	}
	if len(object.GetManagedFields()) > 0 {
		refuse(metav1.CauseTypeForbidden, "metadata.managedFields", "server-side apply refuses an object that has them")
	}
	_, err := types.ObjectToTyped(object)
	faults, _ := errors.AsType[typed.ValidationErrors](err)
	for _, fault := range faults {
		// An entry of a list is named by its keys, and a mistyped value is quoted.
		field, _, _ := strings.Cut(strings.TrimPrefix(fault.Path, "."), "[")
		reason, _, _ := strings.Cut(fault.ErrorMessage, ", got")
		if strings.HasPrefix(reason, "duplicate entries") {
			refuse(metav1.CauseTypeFieldValueDuplicate, field,
				"server-side apply refuses a list here whose entries repeat a key")
		} else {
			refuse(metav1.CauseTypeFieldValueInvalid, field, "server-side apply refuses what is here: "+reason)
		}
	}
	return causes
}

// merge returns what server-side apply makes of a stored object, which has been decoded, and a new one. The manager is
// the one that applied the stored object. A map that loses its last field becomes null, which validation then refuses.
func (v *Validator) merge(stored *unstructured.Unstructured, object Object) (Object, error) {
	kind := stored.GroupVersionKind()
	fields, err := managedfields.NewDefaultCRDFieldManager(v.applied, oneVersion{}, oneVersion{},
		unstructuredscheme.NewUnstructuredCreator(), kind, kind.GroupVersion(), "", nil)
	if err != nil {
		return nil, err
	}
	manager := "kubectl"
	live := stored.DeepCopy()
	entries := live.GetManagedFields()
	if i := slices.IndexFunc(entries, func(e metav1.ManagedFieldsEntry) bool {
		return e.Operation == metav1.ManagedFieldsOperationApply && e.Subresource == ""
	}); i >= 0 {
		manager = entries[i].Manager
	} else if len(entries) == 0 {
		empty := &unstructured.Unstructured{}
		empty.SetGroupVersionKind(kind)
		first, err := fields.Apply(empty, live, manager, takeOver)
		if err != nil {
			return object, nil //nolint:nilerr // No apply has stored it, so nothing tells what would stay of it.
		}
		live = first.(*unstructured.Unstructured)
	}
	merged, err := fields.Apply(live, &unstructured.Unstructured{Object: runtime.DeepCopyJSON(object)}, manager,
		takeOver)
	if err != nil {
		return nil, err
	}
	result := merged.(*unstructured.Unstructured)
	result.SetManagedFields(nil)
	return result.Object, nil
}

// takeOver is --force-conflicts, as GitOps tools have it.
const takeOver = true

// oneVersion neither converts nor defaults.
type oneVersion struct{ runtime.ObjectConvertor }

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}
func (oneVersion) Default(runtime.Object) {}
