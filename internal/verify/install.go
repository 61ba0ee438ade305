package verify

import (
	"context"
	"fmt"
	"time"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The pace and the limit of a wait for the server's controllers.
const (
	pollInterval = 5 * time.Millisecond
	pollTimeout  = time.Minute
)

// outline is the spec of a CRD without its schemas.
type outline struct {
	Group    string                           `json:"group"`
	Names    v1.CustomResourceDefinitionNames `json:"names"`
	Scope    v1.ResourceScope                 `json:"scope"`
	Versions []versionOutline                 `json:"versions"`
}

type versionOutline struct {
	Name         string                        `json:"name"`
	Served       bool                          `json:"served"`
	Storage      bool                          `json:"storage"`
	Subresources v1.CustomResourceSubresources `json:"subresources"`
}

// outlineOf reads a CRD that has passed the dry run.
func outlineOf(crd *yamldoc.Document) (outline, error) {
	var o outline
	spec, _ := yamldoc.Lookup(crd.Value, "spec").(map[string]any)
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &o)
	return o, err
}

// claimNames establishes a placeholder that has the names of crd and serves nothing. The server's controllers rewrite
// a CRD twice to establish it, which for a large one takes as long as all our checks.
func (c *client) claimNames(ctx context.Context, crd *yamldoc.Document) (diag.List, error) {
	current, err := placeholderFor(crd)
	if err != nil {
		return nil, err
	}
	name := current.Name
	if _, err := c.crds.Create(ctx, current, metav1.CreateOptions{FieldManager: fieldManager}); err != nil {
		return crdRefusal(crd, err)
	}
	err = wait.PollUntilContextTimeout(ctx, pollInterval, pollTimeout, false,
		func(ctx context.Context) (done bool, err error) {
			current, err = c.crds.Get(ctx, name, metav1.GetOptions{})
			return err == nil && (apihelpers.IsCRDConditionTrue(current, v1.Established) ||
				apihelpers.IsCRDConditionFalse(current, v1.NamesAccepted)), err
		})
	if err != nil {
		return nil, fmt.Errorf("waiting for %s to be established: %w", name, err)
	}
	if names := apihelpers.FindCRDCondition(current, v1.NamesAccepted); names.Status != v1.ConditionTrue {
		return diag.List{diag.Errorf(crd.Position("spec", "names"), CodeNameConflict, "%s would never be served: %s",
			name, names.Message).
			WithPath("spec.names").WithHint("give it names that no other CRD of its group has")}, nil
	}
	return nil, nil
}

func placeholderFor(crd *yamldoc.Document) (*v1.CustomResourceDefinition, error) {
	o, err := outlineOf(crd)
	placeholder := &v1.CustomResourceDefinition{
		Name: nameOf(crd),
		Spec: v1.CustomResourceDefinitionSpec{Group: o.Group, Names: o.Names, Scope: o.Scope},
	}
	if approval := crd.Text("metadata", "annotations", v1.KubeAPIApprovedAnnotation); approval != "" {
		metav1.SetMetaDataAnnotation(&placeholder.ObjectMeta, v1.KubeAPIApprovedAnnotation, approval)
	}
	for _, version := range o.Versions {
		placeholder.Spec.Versions = append(placeholder.Spec.Versions, v1.CustomResourceDefinitionVersion{
			Name: version.Name, Storage: version.Storage,
			Schema: &v1.CustomResourceValidation{OpenAPIV3Schema: &v1.JSONSchemaProps{Type: "object"}},
		})
	}
	return placeholder, err
}

// store replaces the placeholder by applied, the outcome of crd's dry run, which shows whether etcd takes it.
func (c *client) store(
	ctx context.Context, server *embedded.Server, crd *yamldoc.Document, applied apiextensions.CustomResourceDefinition,
) (diag.List, error) {
	// A conversion webhook is out of reach. Without it, each example is checked in its own version.
	applied.Spec.Conversion = &apiextensions.CustomResourceConversion{Strategy: apiextensions.NoneConverter}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		placeholder, err := c.crds.Get(ctx, applied.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		established := applied
		established.UID = placeholder.UID
		established.ResourceVersion = placeholder.ResourceVersion
		for _, entry := range placeholder.ManagedFields {
			if entry.Subresource == "status" {
				established.ManagedFields = append(established.ManagedFields, entry)
			}
		}
		// Under a CRD that is newly established the server delays each create by two seconds, for the sake of peers
		// that ours does not have.
		for i := range placeholder.Status.Conditions {
			placeholder.Status.Conditions[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Hour))
		}
		if err := apiserver.Scheme.Convert(&placeholder.Status, &established.Status, nil); err != nil {
			return err
		}
		return server.Overwrite(ctx, established)
	})
	return crdRefusal(crd, err)
}
