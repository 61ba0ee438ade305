package diff_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/diff"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// doubling returns a Widget with 2^depth copies of a number that has the given minimum.
func doubling(depth int, minimum float64) *schema.Unrolled {
	object := schema.New(schema.Props{Type: schema.Object})
	n := object.WithChild("size", schema.New(schema.Props{Type: schema.Integer, Minimum: &minimum}))
	for range depth {
		n = object.WithChild("left", n).WithChild("right", n)
	}
	return schematest.Widget(n)
}

// TestPlacesAreCountedNotListed would never end if any step walked the flattened schema.
func TestPlacesAreCountedNotListed(t *testing.T) {
	unused := waiver.Waiver{Rule: "bound-changed", Path: "spec.left.**.right.size", Reason: "unused"}
	changes := compare(t, doubling(40, 1), doubling(40, 2), unused).Changes
	if len(changes) != 2 || changes[0].Count != 3<<38 || changes[0].Waiver != nil || changes[1].Count != 1<<38 || changes[1].Waiver == nil {
		t.Fatalf("got %s", outline(changes))
	}
	if len(changes[0].Places) != diff.MaxPlaces {
		t.Errorf("%d places are listed", len(changes[0].Places))
	}
}

func TestGrouping(t *testing.T) {
	crd := func(extra string) *schema.Unrolled {
		duration, plain := "{STR, pattern: '^[0-9]+s$'"+extra+"}", "{STR"+extra+"}"
		return widget(t, "OBJ, properties: {delay: "+duration+", timeout: "+duration+", name: "+plain+", owner: "+plain+"}")
	}
	counts := map[string]int{}
	for _, c := range compare(t, crd(""), crd(", maxLength: 5")).Changes {
		counts[c.Places[0].Path] = c.Count
	}
	if diff := cmp.Diff(map[string]int{"spec.delay": 2, "spec.name": 1, "spec.owner": 1}, counts); diff != "" {
		t.Error(diff)
	}
}

func TestWaivers(t *testing.T) {
	before, after := doubling(2, 1), doubling(2, 2)
	changed := compare(t, before, after)
	suggested := changed.WaiversFor(changed.Changes[0])[0]
	if !strings.HasPrefix(suggested.String(), `bound-changed at Widget v1 **.size for "m`) {
		t.Errorf("suggested %s", &suggested)
	}
	for _, test := range []struct {
		waiver waiver.Waiver
		covers int
	}{
		{suggested, 4},
		{waiver.Waiver{Rule: "bound-changed", Match: "another cause"}, 0},
		{waiver.Waiver{Rule: "bound-changed", Path: "spec.*.*.size"}, 0},
		{waiver.Waiver{Rule: "bound-changed"}, 4},
		{waiver.Waiver{Rule: "bound-changed", Path: "spec.left.right.size", Kind: "Widget.example.com", Version: "v1"}, 1},
		{waiver.Waiver{Rule: "bound-changed", Path: "spec.left.**"}, 2},
		{waiver.Waiver{Rule: "bound-changed", Path: "spec.left"}, 0},
		{waiver.Waiver{Rule: "bound-changed", Path: "."}, 0},
		{waiver.Waiver{Rule: "bound-changed", Kind: "Gadget"}, 0},
		{waiver.Waiver{Rule: "bound-changed", Version: "v2"}, 0},
		{waiver.Waiver{Rule: "field-removed"}, 0},
	} {
		test.waiver.Reason = "Nobody uses it."
		// Twice, because a waiver that another overlaps is still in use.
		report := compare(t, before, after, test.waiver, test.waiver)
		counts := map[bool]int{}
		for _, c := range report.Changes {
			counts[c.Waiver != nil] += c.Count
		}
		if counts[true] != test.covers || counts[false] != 4-test.covers || len(report.Unused) != 2*(1-min(test.covers, 1)) {
			t.Errorf("%s: waived %v, unused %v", &test.waiver, counts, report.Unused)
		}
	}
}
