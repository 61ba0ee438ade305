package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// The pace and the limit of a wait for the server's controllers.
const (
	pollInterval = 5 * time.Millisecond
	pollTimeout  = time.Minute
)

// outline is the spec of a CRD without its schemas.
type outline struct {
	Group    string                                        `json:"group"`
	Names    apiextensionsv1.CustomResourceDefinitionNames `json:"names"`
	Scope    apiextensionsv1.ResourceScope                 `json:"scope"`
	Versions []versionOutline                              `json:"versions"`
}

type versionOutline struct {
	Name         string                                     `json:"name"`
	Served       bool                                       `json:"served"`
	Storage      bool                                       `json:"storage"`
	Subresources apiextensionsv1.CustomResourceSubresources `json:"subresources"`
}

// outlineOf reads a CRD that has passed the dry run.
func outlineOf(crd *yamldoc.Document) (outline, error) {
	var o outline
	spec, _ := lookup(crd.Value, "spec").(map[string]any)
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
	err = wait.PollUntilContextTimeout(ctx, pollInterval, pollTimeout, false, func(ctx context.Context) (done bool, err error) {
		current, err = c.crds.Get(ctx, name, metav1.GetOptions{})
		return err == nil && (apihelpers.IsCRDConditionTrue(current, apiextensionsv1.Established) ||
			apihelpers.IsCRDConditionFalse(current, apiextensionsv1.NamesAccepted)), err
	})
	if err != nil {
		return nil, fmt.Errorf("waiting for %s to be established: %w", name, err)
	}
	if names := apihelpers.FindCRDCondition(current, apiextensionsv1.NamesAccepted); names.Status != apiextensionsv1.ConditionTrue {
		return diag.List{diag.Errorf(crd.Position("spec", "names"), CodeNameConflict, "%s would never be served: %s", name, names.Message).
			WithPath("spec.names").WithHint("give it names that no other CRD of its group has")}, nil
	}
	return nil, c.backdate(ctx, name)
}

func placeholderFor(crd *yamldoc.Document) (*apiextensionsv1.CustomResourceDefinition, error) {
	o, err := outlineOf(crd)
	placeholder := &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: nameOf(crd)},
		Spec:       apiextensionsv1.CustomResourceDefinitionSpec{Group: o.Group, Names: o.Names, Scope: o.Scope},
	}
	if approval := crd.Text("metadata", "annotations", apiextensionsv1.KubeAPIApprovedAnnotation); approval != "" {
		metav1.SetMetaDataAnnotation(&placeholder.ObjectMeta, apiextensionsv1.KubeAPIApprovedAnnotation, approval)
	}
	for _, version := range o.Versions {
		placeholder.Spec.Versions = append(placeholder.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: version.Name, Storage: version.Storage,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object"}},
		})
	}
	return placeholder, err
}

// backdate makes a CRD look long established. Under a new one the server delays each create by two seconds, for the
// sake of peers that ours does not have.
func (c *client) backdate(ctx context.Context, name string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		current, err := c.crds.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		for i := range current.Status.Conditions {
			current.Status.Conditions[i].LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Hour))
		}
		_, err = c.crds.UpdateStatus(ctx, current, metav1.UpdateOptions{FieldManager: fieldManager})
		return err
	})
}

// store replaces the placeholder by crd, which shows whether etcd takes it.
func (c *client) store(ctx context.Context, crd *yamldoc.Document) (diag.List, error) {
	name := nameOf(crd)
	// A conversion webhook is out of reach. Without it, each example is checked in its own version.
	value := replaced(crd.Value, nil, "spec", "conversion")
	var reply []byte
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		placeholder, err := c.crds.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		result, err := sendStrictly(ctx, c.write(http.MethodPut, crdsPath, name).SetHeader("Accept", metadataOnly),
			replaced(value, placeholder.ResourceVersion, "metadata", "resourceVersion"))
		reply, _ = result.Raw()
		return err
	})
	if err != nil {
		return crdRefusal(crd, err)
	}
	var stored metav1.PartialObjectMetadata
	if err := json.Unmarshal(reply, &stored); err != nil {
		return nil, err
	}
	// To get an update past etcd the server drops the managed fields, which server-side apply cannot do.
	if len(stored.ManagedFields) == 0 {
		return tooLargeToStore(crd)
	}
	return nil, nil
}
