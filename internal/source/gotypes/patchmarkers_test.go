package gotypes

import (
	"reflect"
	"testing"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// FuzzPatchMarkers applies whatever parses. Nothing may panic, and no known operation may be read as nothing.
func FuzzPatchMarkers(f *testing.F) {
	for _, marker := range []string{
		"open", "open=false", "relax", "depth=3", "depth=-1", "depth=", "optional=a;b", `required={"a"}`, "priority=low", "mergeKey=a", "remove", "as=x.Y",
		"set={maxItems: 3}", "set={items: null, type: string}", "set={x-kubernetes-validations: [{rule: 1}]}", "set=[", "set={maximum: .inf}",
	} {
		f.Add(marker)
	}
	f.Fuzz(func(t *testing.T, marker string) {
		operations, err := parsePatchMarker(patchPrefix + marker)
		if _, known := patchOperations()[marker]; err != nil || reflect.ValueOf(operations).IsZero() {
			if known && err == nil {
				t.Errorf("%s does nothing", marker)
			}
			return
		}
		crd := schematest.Widget(schematest.Node(t, `{type: array, items: {type: object, required: [a], properties: {a: {type: string}, b: {type: integer}}}}`))
		patch := patches.Patch{Path: "spec", Operations: operations}
		set := patches.Set{Markers: []patches.Patch{patch}}
		ignore := func(diag.Finding) {}
		crds := set.Apply(set.Reshape(schema.Graphs(crd), ignore), ignore)
		if patched := schema.Unroll(crds)[0]; patched.Size(schema.TextSizer()) <= 0 || patched.Internal() == nil {
			t.Errorf("%s left no CRD", marker)
		}
	})
}
