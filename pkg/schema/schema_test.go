package schema_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func TestParsePath(t *testing.T) {
	for text, want := range map[string]schema.Path{
		"spec":                {"spec"},
		".spec.a[*].b":        {"spec", "a", schema.Each, "b"},
		"spec.a[][].b.*":      {"spec", "a", schema.Each, schema.Each, "b", schema.Each},
		`spec["a.b"]["[x]"]`:  {"spec", "a.b", "[x]"},
		"":                    nil,
		"spec..a":             nil,
		"spec.a[0]":           nil,
		`spec["unterminated]`: nil,
	} {
		if got, err := schema.ParsePath(text); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"spec.a[*].b", `a["b.c"]`, "[", `["`, "a.*", "a[]b", "['a']", "[`a`]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		path, err := schema.ParsePath(text)
		if err != nil {
			return
		}
		if again, err := schema.ParsePath(path.String()); err != nil || !slices.Equal(again, path) {
			t.Errorf("%q is %q, which prints as %q and reads back as %q, %v", text, []string(path), path, []string(again), err)
		}
	})
}

func TestTighten(t *testing.T) {
	for _, test := range []struct{ base, over, want string }{
		{"{minimum: 1, maximum: 9}", "{minimum: 0, maximum: 5}", "{minimum: 1, maximum: 5}"},
		{"{minimum: 1}", "{minimum: 0, exclusiveMinimum: true}", "{minimum: 1}"},
		{"{minimum: 1}", "{minimum: 1, exclusiveMinimum: true}", "{minimum: 1, exclusiveMinimum: true}"},
		{"{maximum: 9, exclusiveMaximum: true}", "{maximum: 5}", "{maximum: 5}"},
		{"{minLength: 1, maxItems: 3}", "{minLength: 2, maxItems: 4}", "{minLength: 2, maxItems: 3}"},
		{"{enum: [a, b, c]}", "{enum: [c, b, d]}", "{enum: [c, b]}"},
		{"{pattern: a}", "{pattern: b}", "{pattern: b, allOf: [{pattern: a}]}"},
		{"{x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a]}", "{x-kubernetes-list-type: atomic}", "{x-kubernetes-list-type: atomic}"},
		{"{enum: [a]}", "{enum: [b]}", ""},
		{"{maxLength: 1}", "{minLength: 2}", ""},
	} {
		got, err := schema.Tighten(schematest.Node(t, test.base).Props, schematest.Node(t, test.over).Props)
		if (err != nil) != (test.want == "") {
			t.Errorf("%s under %s: %v", test.base, test.over, err)
		} else if err == nil {
			if diff := cmp.Diff(schematest.Node(t, test.want).Props, got); diff != "" {
				t.Errorf("%s under %s:\n%s", test.base, test.over, diff)
			}
		}
	}
}

func TestSummary(t *testing.T) {
	for text, want := range map[string]string{
		"One. Two.":                          "One.",
		"Wrapped\nline, e.g. This. Two.":     "Wrapped line, e.g. This.",
		"Version 1.2 of a.b. More":           "Version 1.2 of a.b.",
		"No stop\n\nNext paragraph.":         "No stop",
		"Old. Long.\n\nDeprecated: Use b. X": "Old. Deprecated: Use b.",
	} {
		if got := schema.Summary(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func ExampleNode_EditAt() {
	name := schema.New(schema.Props{Type: schema.String})
	spec := schema.New(schema.Props{Type: schema.Object}).WithChild("first", name).WithChild("last", name)
	edited := spec.EditAt(schema.Path{"last"}, func(n *schema.Node) *schema.Node {
		return n.With(func(p *schema.Props) { p.MaxLength = new(int64(20)) })
	})
	fmt.Printf("%s %s\n", edited.Child("first").JSON(), edited.Child("last").JSON())
	// Output: {"type":"string"} {"type":"string","maxLength":20}
}
