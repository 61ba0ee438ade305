package rules_test

import (
	"fmt"
	"strings"
	"testing"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func ExampleCompiler_Uses() {
	compiler, _ := rules.NewCompiler("")
	unique := v1.ValidationRules{{Rule: "self.all(a, self.exists_one(b, a == b))"}}
	for _, bound := range []*int64{nil, new(int64(10))} {
		list := schema.New(schema.Props{Type: schema.Array, MaxItems: bound, XValidations: unique}).
			WithChild(schema.Each, schema.New(schema.Props{Type: schema.Integer}))
		use := compiler.Uses(schema.New(schema.Props{Type: schema.Object}).WithChild("ports", list))[0]
		fmt.Println(use.Path, "over the limit:", use.OverLimit())
	}
	// Output:
	// ports over the limit: true
	// ports over the limit: false
}

func TestTheOldestServerDecidesWhatCompiles(t *testing.T) {
	crd := schematest.Widget(schematest.Node(t, `{type: string, maxLength: 40, x-kubernetes-validations: [{rule: isIP(self)}]}`))
	for version, want := range map[string]string{"": "[]", "1.32": "[]", "1.29": "isIP"} {
		compiler, err := rules.NewCompiler(version)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(compiler.Findings(crd)); !strings.Contains(got, want) {
			t.Errorf("on %q: got %s, want %s", version, got, want)
		}
	}
}

func TestReads(t *testing.T) {
	n := schematest.Node(t, `{type: object, properties: {
		size: {type: integer},
		max-size: {type: integer},
		parts: {type: array, items: {type: object, properties: {name: {type: string}, other: {type: string}}}}}}`)
	for rule, want := range map[string]string{
		"self.size <= self.max__dash__size": "max-size",
		"self.parts.all(p, p.name != '')":   "parts[*].name",
		"self.parts == oldSelf.parts":       "parts whole",
	} {
		var got []string
		for _, read := range rules.Reads(n, v1.ValidationRule{Rule: rule}) {
			got = append(got, read.Path.String()+map[bool]string{true: " whole"}[read.Whole])
		}
		if all := strings.Join(got, ", "); !strings.Contains(all, want) || strings.Contains(all, "other") {
			t.Errorf("%s reads %s, want %s", rule, all, want)
		}
	}
}
