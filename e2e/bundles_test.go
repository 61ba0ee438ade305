//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

func TestBundles(t *testing.T) {
	for name, apply := range map[string][]string{
		"full":    {"--server-side", "-k", "manifests/full"},
		"minimal": {"-k", "manifests/minimal"},
	} {
		t.Run(name, func(t *testing.T) {
			c := startCluster(t)
			c.install(t, apply...)
			t.Run("examples are stored whole", func(t *testing.T) { testExamples(t, c) })
			t.Run("mistakes are refused", func(t *testing.T) { testMistakes(t, c) })
			t.Run("kubectl explain reads well", func(t *testing.T) { testExplain(t, c) })
		})
	}
}

func testExamples(t *testing.T, c *cluster) {
	examples, findings, err := yamldoc.Read(t.Context(), []string{filepath.Join(projectRoot, "examples")}, nil)
	if err != nil || len(findings) > 0 || len(examples) == 0 {
		t.Fatalf("got %d examples, %v, %v", len(examples), findings, err)
	}
	for _, example := range examples {
		stored, err := c.store(t, &unstructured.Unstructured{Object: example.Value.(map[string]any)})
		if err != nil {
			t.Errorf("%s: %v", example.Position(), err)
		} else if diff := cmp.Diff(example.Value, partOf(stored.Object, example.Value)); diff != "" {
			t.Errorf("%s (-written +stored):\n%s", example.Position(), diff)
		}
	}
}

// partOf returns stored without the keys that written lacks: defaults, and the server's metadata.
func partOf(stored, written any) any {
	switch stored := stored.(type) {
	case map[string]any:
		part := map[string]any{}
		written, _ := written.(map[string]any)
		for key := range written {
			part[key] = partOf(stored[key], written[key])
		}
		return part
	case []any:
		part := slices.Clone(stored)
		written, _ := written.([]any)
		for i := range min(len(stored), len(written)) {
			part[i] = partOf(stored[i], written[i])
		}
		return part
	default:
		return stored
	}
}

// store creates an object strictly, writes its status where that takes a second request, and reads it back.
func (c *cluster) store(t *testing.T, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	t.Helper()
	resources := c.resourcesLike(t, object)
	stored, err := resources.Create(t.Context(), object, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	if err != nil {
		return nil, err
	}
	if status := object.Object["status"]; status != nil && stored.Object["status"] == nil {
		stored.Object["status"] = status
		if _, err := resources.UpdateStatus(t.Context(), stored, metav1.UpdateOptions{FieldValidation: metav1.FieldValidationStrict}); err != nil {
			return nil, err
		}
	}
	return resources.Get(t.Context(), stored.GetName(), metav1.GetOptions{})
}

// resourcesLike returns a client for the kind of object, in the default namespace if the kind has one.
func (c *cluster) resourcesLike(t *testing.T, object *unstructured.Unstructured) dynamic.ResourceInterface {
	t.Helper()
	config, kind := c.restConfig(t), object.GroupVersionKind()
	var mapping *meta.RESTMapping
	// Discovery lists a kind a moment after it is established.
	eventually(t, func() error {
		groups, err := restmapper.GetAPIGroupResources(discovery.NewDiscoveryClientForConfigOrDie(config))
		if err == nil {
			mapping, err = restmapper.NewDiscoveryRESTMapper(groups).RESTMapping(kind.GroupKind(), kind.Version)
		}
		return err
	})
	resources := dynamic.NewForConfigOrDie(config).Resource(mapping.Resource)
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		return resources
	}
	return resources.Namespace(metav1.NamespaceDefault)
}

func testMistakes(t *testing.T, c *cluster) {
	const rest = `"entrypoint": "main", "templates": [{"name": "main", "container": {"image": "busybox"}}]`
	for kind, wrapper := range map[string]string{
		"Workflow":                "%s",
		"WorkflowTemplate":        "%s",
		"ClusterWorkflowTemplate": "%s",
		"CronWorkflow":            `{"schedules": ["0 * * * *"], "workflowSpec": %s}`,
	} {
		for _, test := range []struct{ arguments, refusal string }{
			{`{"parameters": [{"name": "a", "value": "b"}]}`, ""},
			{`{"paramters": [{"name": "a", "value": "b"}]}`, "unknown field"},
			{`{"parameters": {"name": "a", "value": "b"}}`, "arguments.parameters"},
			{`{"parameters": {}}`, "arguments.parameters in body must be of type array"},
		} {
			spec := fmt.Sprintf(wrapper, fmt.Sprintf(`{"arguments": %s, %s}`, test.arguments, rest))
			var object unstructured.Unstructured
			must(t, json.Unmarshal(fmt.Appendf(nil,
				`{"apiVersion": "argoproj.io/v1alpha1", "kind": %q, "metadata": {"generateName": "test-"}, "spec": %s}`, kind, spec), &object))
			_, err := c.store(t, &object)
			if (err == nil) != (test.refusal == "") || !strings.Contains(fmt.Sprint(err), test.refusal) {
				t.Errorf("%s with the arguments %s: got %v, want the refusal %q", kind, test.arguments, err, test.refusal)
			}
		}
	}
}
