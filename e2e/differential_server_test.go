//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apiextensions "k8s.io/apiextensions-api/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/crdpatch/crdpatch/internal/check/servererr"
)

// judge is the server's side of the comparison.
type judge struct {
	crds apiextensions.CustomResourceDefinitionInterface
	// resources has a client for each kind.
	resources map[string]dynamic.ResourceInterface
	// applies says that every write is a server-side apply.
	applies bool
}

func newJudge(config *rest.Config, crds []*apiextensionsv1.CustomResourceDefinition) judge {
	config.WarningHandlerWithContext = rest.NoWarnings{}
	j := judge{crds: apiextensions.NewForConfigOrDie(config).CustomResourceDefinitions(), resources: map[string]dynamic.ResourceInterface{}}
	for _, crd := range crds {
		all := dynamic.NewForConfigOrDie(config).Resource(schema.GroupVersionResource{Group: crd.Spec.Group, Version: crd.Spec.Versions[0].Name, Resource: crd.Spec.Names.Plural})
		j.resources[crd.Spec.Names.Kind] = all
		if crd.Spec.Scope == apiextensionsv1.NamespaceScoped {
			j.resources[crd.Spec.Names.Kind] = all.Namespace(metav1.NamespaceDefault)
		}
	}
	return j
}

// installOpen installs the CRDs with schemas that take anything.
func (j judge) installOpen(t *testing.T, crds []*apiextensionsv1.CustomResourceDefinition) {
	t.Helper()
	for _, crd := range crds {
		open := *crd
		open.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{{
			Name: crd.Spec.Versions[0].Name, Served: true, Storage: true,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
		}}
		_, err := j.crds.Create(t.Context(), &open, metav1.CreateOptions{})
		must(t, err)
	}
	for _, resources := range j.resources {
		eventually(t, func() error {
			_, err := resources.List(t.Context(), metav1.ListOptions{})
			return err
		})
	}
}

// tighten gives the CRDs their real schemas, and waits until those are in force.
func (j judge) tighten(t *testing.T, crds []*apiextensionsv1.CustomResourceDefinition) {
	t.Helper()
	concurrently(t, crds, func(crd *apiextensionsv1.CustomResourceDefinition) error {
		return retry.RetryOnConflict(retry.DefaultRetry, func() error {
			live, err := j.crds.Get(t.Context(), crd.Name, metav1.GetOptions{})
			if err == nil {
				live.Spec = *crd.Spec.DeepCopy()
				_, err = j.crds.Update(t.Context(), live, metav1.UpdateOptions{})
			}
			return err
		})
	})
	for _, crd := range crds {
		probe := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": crd.Spec.Group + "/" + crd.Spec.Versions[0].Name, "kind": crd.Spec.Names.Kind, "metadata": map[string]any{"name": "probe"}, "typo": true,
		}}
		eventually(t, func() error {
			if err := j.create(t.Context(), probe); !apierrors.IsBadRequest(err) {
				return cmp.Or(err, errors.New(crd.Name+" still takes anything"))
			}
			return nil
		})
	}
}

// storeOld creates the old object of an update.
func (j judge) storeOld(ctx context.Context, t *trial) error {
	if t.old == nil {
		return nil
	}
	if j.applies {
		stored, err := j.apply(ctx, t.old)
		t.old = stored
		return err
	}
	stored, err := j.resources[t.old.GetKind()].Create(ctx, t.old, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("%s: %w", t.story, err)
	}
	t.old, t.object.Object["metadata"].(map[string]any)["resourceVersion"] = stored, stored.GetResourceVersion()
	return nil
}

func (j judge) create(ctx context.Context, object *unstructured.Unstructured) error {
	_, err := j.resources[object.GetKind()].Create(ctx, object, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
	return err
}

func (j judge) apply(ctx context.Context, object *unstructured.Unstructured, dryRun ...string) (*unstructured.Unstructured, error) {
	text, err := object.MarshalJSON()
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{FieldManager: "e2e", DryRun: dryRun, FieldValidation: metav1.FieldValidationStrict}
	return j.resources[object.GetKind()].Patch(ctx, object.GetName(), types.ApplyPatchType, text, options)
}

// try records the server's verdict. It fails on an answer that is none.
func (j judge) try(ctx context.Context, t *trial) error {
	switch {
	case j.applies && t.object.GetName() == "":
		t.refusal = apierrors.NewBadRequest("an apply has the name in its URL")
	case j.applies:
		_, t.refusal = j.apply(ctx, t.object, metav1.DryRunAll)
	case t.old == nil:
		t.refusal = j.create(ctx, t.object)
	default:
		_, t.refusal = j.resources[t.object.GetKind()].Update(ctx, t.object, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
	}
	if t.old != nil && t.refusal == nil {
		fresh := t.object.DeepCopy()
		fresh.SetName("fresh")
		fresh.SetResourceVersion("")
		t.ratcheted = apierrors.IsInvalid(j.create(ctx, fresh))
	}
	if t.refusal != nil && !servererr.IsRefusal(t.refusal) {
		return fmt.Errorf("%s: %w", t.story, t.refusal)
	}
	return nil
}
