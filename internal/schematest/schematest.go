// Package schematest makes CRDs and objects for tests: from YAML, and at random from a seed.
package schematest

import (
	"testing"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Widget returns the CRD of example.com/v1 Widget with the given spec.
func Widget(spec *schema.Node) *schema.Unrolled {
	return &schema.Unrolled{
		Meta: metav1.ObjectMeta{Name: "widgets.example.com"},
		Spec: v1.CustomResourceDefinitionSpec{
			Group: "example.com", Scope: v1.NamespaceScoped,
			Names: v1.CustomResourceDefinitionNames{
				Kind: "Widget", ListKind: "WidgetList", Plural: "widgets", Singular: "widget",
			},
			Versions: []v1.CustomResourceDefinitionVersion{{Name: "v1", Served: true, Storage: true}},
		},
		Roots: []*schema.Node{schema.New(schema.Props{Type: schema.Object}).WithChild("spec", spec)},
	}
}

// Resource returns a Widget with the given spec.
func Resource(spec any) map[string]any {
	return map[string]any{
		"apiVersion": "example.com/v1", "kind": "Widget", "metadata": map[string]any{"name": "w"}, "spec": spec,
	}
}

// Value parses a YAML object.
func Value(t testing.TB, text string) any {
	t.Helper()
	documents, findings := yamldoc.Parse("test", []byte(text))
	if len(documents) != 1 || len(findings) > 0 {
		t.Fatalf("cannot parse %s: %v", text, findings)
	}
	return documents[0].Value
}

// Node parses a schema from YAML.
func Node(t testing.TB, text string) *schema.Node {
	t.Helper()
	n, err := schema.DecodeNode(Value(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}
