package jsonschema_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/render/jsonschema"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func Example() {
	crd := schematest.Widget(schema.New(schema.Props{Type: schema.String}))
	files := jsonschema.New(schema.Graphs(crd), func(*schema.CRD) string { return "Generated." }).Files()
	fmt.Println(slices.Collect(maps.Keys(files)))
	fmt.Println(jsonschema.KindOf(files["example.com/widget_v1.json"]))
	// Output:
	// [example.com/widget_v1.json]
	// {example.com/v1 Widget} <nil>
}

func TestKeywords(t *testing.T) {
	for _, test := range []struct{ name, crd, want string }{
		{"an open bound", `{type: number, minimum: 0, exclusiveMinimum: true}`, `{type: number, exclusiveMinimum: 0}`},
		{"int32", `{type: integer, format: int32, minimum: 1}`, `{type: integer, minimum: 1, maximum: 2147483647}`},
		{"a file mode", `{type: integer, maximum: 511}`, `{type: integer, maximum: 777}`},
		{"int or string", `{x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}`, `{type: [string, integer]}`},
		{"a quantity", `{x-kubernetes-int-or-string: true, pattern: "[KMGTPE]i"}`, `{type: [string, number], pattern: "[KMGTPE]i"}`},
		{"a nullable enum", `{type: string, nullable: true, enum: [a]}`, `{type: [string, "null"], enum: [a, null]}`},
		{"a default stands in for null", `{type: string, default: a}`, `{type: [string, "null"], default: a}`},
		{"a duration is not JSON Schema's", `{type: string, format: duration}`, `{type: string}`},
		{"formats that editors lack", `{type: string, oneOf: [{format: cidr}, {format: ipv4}], not: {format: mac}}`, `{type: string}`},
		{"a set", `{type: array, x-kubernetes-list-type: set, items: {type: string}}`, `{type: array, uniqueItems: true, items: {type: string}}`},
		{"a map", `{type: object, additionalProperties: {type: string}}`, `{type: object, additionalProperties: {type: [string, "null"]}}`},
		{"an empty struct", `{type: object}`, `{type: object, additionalProperties: false}`},
		{"free-form", `{x-kubernetes-preserve-unknown-fields: true}`, `{}`},
		{"wrapped text", `{type: boolean, description: "One\nline.\n\n- a\n  b\n- c"}`, `{type: boolean, description: "One line.\n- a b\n- c"}`},
	} {
		crd := schematest.Widget(schematest.Node(t, test.crd))
		crd.Roots[0] = crd.Roots[0].WithRequired("spec")
		var got struct {
			Properties struct{ Spec json.RawMessage }
		}
		if err := json.Unmarshal(jsonschema.New(schema.Graphs(crd), func(*schema.CRD) string { return "" }).Files()["example.com/widget_v1.json"], &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(schematest.Value(t, test.want), schematest.Value(t, string(got.Properties.Spec))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}
