package diff_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/diff"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func compare(t *testing.T, before, after *schema.Unrolled, waivers ...waiver.Waiver) *diff.Report {
	t.Helper()
	report, err := diff.Compare(t.Context(), &diff.Bundle{CRDs: []*schema.Unrolled{before}}, &diff.Bundle{CRDs: []*schema.Unrolled{after}}, waivers)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// outline returns "level rule path" for each change, with "!" after one that has an example.
func outline(changes []diff.Change) string {
	var lines []string
	for _, c := range changes {
		line := strings.TrimSpace(fmt.Sprint(c.Level, " ", c.Rule, " ", c.Places[0].Path))
		if c.Example != nil {
			line += "!"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func validatorOf(t *testing.T, crd *schema.Unrolled) *resource.Validator {
	t.Helper()
	validator, err := resource.NewValidator(crd, 0, resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return validator
}

func checkExample(t *testing.T, before, after *resource.Validator, c diff.Change) {
	t.Helper()
	was, is := before.Create(t.Context(), c.Example.Object), after.Create(t.Context(), c.Example.Object)
	if c.Level != diff.Breaking || !was.Accepted() || is.Accepted() && !lacks(is.Stored, c.Example.Object) {
		t.Errorf("%s: %s: the example %v shows nothing: before %+v, after %+v", c.Level, c.Message, c.Example.Object, was, is)
	}
}

// lacks reports whether some value of want is missing from got, or differs.
func lacks(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, value := range want {
			if kept, has := object[name]; !has || lacks(kept, value) {
				return true
			}
		}
		return false
	case []any:
		list, _ := got.([]any)
		return !slices.EqualFunc(list, want, func(a, b any) bool { return !lacks(a, b) })
	}
	return got != want
}

func render(t *testing.T, crd *schema.Unrolled) []byte {
	t.Helper()
	data, err := json.Marshal(crd.V1().Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"])
	if err != nil {
		t.Fatal(err)
	}
	return data
}
