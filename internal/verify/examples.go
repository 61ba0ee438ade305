package verify

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"sync"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/crdpatch/crdpatch/internal/check/builtin"
	"github.com/crdpatch/crdpatch/internal/check/kinds"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// assignExamples gives each example to the CRD of its group and kind. It reports those that look meant for one, and
// skips the others, as validate does.
func assignExamples(bundle Bundle) (map[*yamldoc.Document][]*yamldoc.Document, diag.List) {
	crds := map[string]*yamldoc.Document{}
	var known []kinds.Kind
	for _, crd := range slices.Backward(bundle.CRDs) {
		k := kinds.Of(crd)
		crds[k.Name+"."+k.Group] = crd
		known = append(known, k)
	}
	assigned := map[*yamldoc.Document][]*yamldoc.Document{}
	var findings diag.List
	for _, example := range bundle.Examples {
		if crd := crds[GroupKind(example).String()]; crd != nil {
			assigned[crd] = append(assigned[crd], example)
			continue
		}
		mistake := kinds.Misnamed(example.Text("apiVersion"), example.Text("kind"), known)
		if mistake != nil && !builtin.Has(example) {
			findings = append(findings, mistake.At(example, CodeExampleUnserved))
		}
	}
	return assigned, findings
}

// GroupKind returns the group and kind of a resource.
func GroupKind(resource *yamldoc.Document) runtimeschema.GroupKind {
	return runtimeschema.FromAPIVersionAndKind(resource.Text("apiVersion"), resource.Text("kind")).GroupKind()
}

// createExamples takes one example at a time and deletes it again, since examples often share a name.
func (c *client) createExamples(
	ctx context.Context, bundleName string, crd *yamldoc.Document, examples []*yamldoc.Document,
) (diag.List, error) {
	spec, err := outlineOf(crd)
	if err != nil {
		return nil, err
	}
	decode := sync.OnceValues(func() (*schema.Unrolled, diag.List) { return schema.Decode(crd.Value, crd.Position) })
	var findings diag.List
	for _, example := range examples {
		version := slices.IndexFunc(spec.Versions, func(v versionOutline) bool {
			return v.Served && spec.Group+"/"+v.Name == example.Text("apiVersion")
		})
		if version < 0 {
			findings = append(findings,
				diag.Errorf(example.Position("apiVersion"), CodeExampleUnserved, "%s does not serve %s in %s",
					bundleName, spec.Names.Kind, example.Text("apiVersion")).About(example.Resource()).
					WithHint("use a version that the CRD serves"))
			continue
		}
		stored, causes, err := c.roundTrip(ctx, example, spec, spec.Versions[version])
		if err != nil {
			return nil, fmt.Errorf("creating the example at %s: %w", example.Position(), err)
		}
		if len(causes) > 0 {
			decoded, problems := decode()
			if decoded == nil {
				return problems, nil
			}
			for _, f := range servererr.Findings(causes, example, decoded.Roots[version]) {
				f.Code = CodeExampleRefused
				f.Message = fmt.Sprintf("%s refuses this %s: %s", bundleName, spec.Names.Kind, f.Message)
				findings = append(findings, f)
			}
			continue
		}
		for _, field := range resource.Lost(withoutServerFields(example, spec), stored) {
			findings = append(findings,
				diag.Errorf(example.Position(field...), CodeExampleLost, "%s does not keep %s as it is written",
					bundleName, yamldoc.Field(field...)).About(example.Resource()).WithPath(yamldoc.Field(field...)))
		}
	}
	return findings, nil
}

// withoutServerFields returns example without the metadata that a server sets, as found in a copy from a cluster.
func withoutServerFields(example *yamldoc.Document, spec outline) any {
	value := example.Value
	if _, ok := yamldoc.Lookup(value, "metadata").(map[string]any); !ok {
		return value
	}
	for _, key := range []string{
		"creationTimestamp", "deletionGracePeriodSeconds", "deletionTimestamp", "generation", "managedFields",
		"resourceVersion", "selfLink", "uid",
	} {
		value = replaced(value, nil, "metadata", key)
	}
	if spec.Scope == v1.ClusterScoped {
		value = replaced(value, nil, "metadata", "namespace")
	}
	return value
}

// roundTrip returns example as the server stores it, status included, or why the server will not.
func (c *client) roundTrip(
	ctx context.Context, example *yamldoc.Document, spec outline, version versionOutline,
) (any, []metav1.StatusCause, error) {
	collection := path.Join("/apis", spec.Group, version.Name, spec.Names.Plural)
	if spec.Scope == v1.NamespaceScoped {
		namespace := cmp.Or(example.Text("metadata", "namespace"), metav1.NamespaceDefault)
		if problems := rest.IsValidPathSegmentName(namespace); len(problems) > 0 {
			return nil, []metav1.StatusCause{{Field: "metadata.namespace", Message: problems[0]}}, nil
		}
		collection = path.Join("/apis", spec.Group, version.Name, "namespaces", namespace, spec.Names.Plural)
	}
	sent := withoutServerFields(example, spec)
	var stored any
	var refusal error
	// The server finds nothing until it has noticed that the placeholder was replaced.
	err := wait.PollUntilContextTimeout(ctx, pollInterval, pollTimeout, true, func(ctx context.Context) (bool, error) {
		stored, refusal = exchange(ctx, c.write(http.MethodPost, collection), sent)
		return !apierrors.IsNotFound(refusal), nil
	})
	if err != nil {
		return nil, nil, err
	}
	if refusal == nil {
		object := path.Join(collection, fmt.Sprint(yamldoc.Lookup(stored, "metadata", "name")))
		if status := yamldoc.Lookup(sent, "status"); status != nil && version.Subresources.Status != nil {
			stored, refusal = exchange(ctx, c.write(http.MethodPut, object, "status"),
				replaced(stored, status, "status"))
		}
		if err := c.remove(ctx, object, sent); err != nil {
			return nil, nil, err
		}
	}
	if refusal != nil && !servererr.IsRefusal(refusal) {
		return nil, nil, refusal
	}
	return stored, servererr.Causes(refusal), nil
}

// exchange sends a resource and returns the server's version of it.
func exchange(ctx context.Context, request *rest.Request, resource any) (stored any, err error) {
	result, err := sendStrictly(ctx, request, resource)
	if err != nil {
		return nil, err
	}
	reply, _ := result.Raw()
	err = json.Unmarshal(reply, &stored)
	return stored, err
}

func (c *client) remove(ctx context.Context, object string, sent any) error {
	if yamldoc.Lookup(sent, "metadata", "finalizers") != nil {
		release := c.untyped.Patch(types.MergePatchType).AbsPath(object).
			Body([]byte(`{"metadata": {"finalizers": null}}`))
		if err := release.Do(ctx).Error(); err != nil {
			return err
		}
	}
	return c.untyped.Delete().AbsPath(object).Do(ctx).Error()
}
