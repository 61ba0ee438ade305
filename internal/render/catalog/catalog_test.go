package catalog_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/render/catalog"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func names(spec *schema.Node) []string {
	crd, keywords := schematest.Widget(spec), func(n *schema.Node) string { return string(n.JSON()) }
	var names []string
	for _, t := range catalog.New(crd.Roots, catalog.View{Definition: keywords, Use: keywords}).Types(&crd.CRD).All {
		names = append(names, t.Name)
	}
	return names
}

func Example() {
	// Two nodes that hold each other, and look alike at every depth, are one type.
	odd, even := schema.New(schema.Props{Type: schema.Object}), schema.New(schema.Props{Type: schema.Object})
	odd.Fields, even.Fields = []schema.Field{{Name: "next", Node: even}}, []schema.Field{{Name: "next", Node: odd}}
	fmt.Println(names(odd))
	// Output: [Widget WidgetSpec]
}

func TestADeepDifferenceMakesAnotherType(t *testing.T) {
	nested := func(leaf string) string {
		return `{type: object, properties: {in: {type: array, items: {type: object, properties: {leaf: {type: ` + leaf + `}}}}}}`
	}
	got := names(schematest.Node(t, `{type: object, properties: {a: `+nested("string")+`, b: `+nested("string")+`, "../A": `+nested("integer")+`, c: `+nested("boolean")+`}}`))
	if diff := cmp.Diff([]string{"Widget", "WidgetSpec", "A", "A-in-WidgetSpec", "C", "In", "In-in-A", "In-in-C"}, got); diff != "" {
		t.Error(diff)
	}
}
