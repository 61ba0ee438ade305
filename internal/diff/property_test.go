package diff_test

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/diff"
	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

var seeds = flag.Int("seeds", 700, "the number of random schemas")

// TestSafeMeansSafe also compares the schemas that a server would refuse, which must not panic.
func TestSafeMeansSafe(t *testing.T) {
	var safe, objects, examples int
	for seed := range *seeds {
		random := schematest.NewRandom(seed)
		spec := random.Object(1 + random.IntN(2))
		for range random.IntN(8) {
			if edited := random.Edit(spec); random.OneIn(20) || installs(t, schematest.Widget(edited)) {
				spec = edited
			}
		}
		edited := random.Edit(spec)
		if random.OneIn(3) {
			edited = random.Edit(edited)
		}
		// Each edit is also tried backwards, which makes as many loosen as tighten.
		for _, specs := range [][2]*schema.Node{{spec, edited}, {edited, spec}} {
			old, crd := schematest.Widget(specs[0]), schematest.Widget(specs[1])
			changes := compare(t, old, crd).Changes
			if !installs(t, old) || !installs(t, crd) {
				continue
			}
			before, after := validatorOf(t, old), validatorOf(t, crd)
			for _, c := range changes {
				if c.Example != nil {
					examples++
					checkExample(t, before, after, c)
				}
			}
			if slices.ContainsFunc(changes, func(c diff.Change) bool { return c.Level != diff.Safe }) {
				continue
			}
			safe += min(len(changes), 1)
			for range 60 {
				sent := schematest.Resource(random.Value(specs[0]))
				was := before.Create(t.Context(), sent)
				if was.Refusals != nil || hasListForString(specs[0], sent["spec"]) {
					continue
				}
				// What the old CRD pruned was never stored, and a strict client could not send it.
				accepted := []resource.Object{was.Stored}
				if was.Accepted() {
					accepted = append(accepted, sent)
				}
				// The server makes up new metadata each time.
				kept := maps.Clone(was.Stored)
				delete(kept, "metadata")
				for _, object := range accepted {
					objects++
					if is := after.Create(t.Context(), object); !is.Accepted() || lacks(is.Stored, kept) {
						t.Fatalf("seed %d: called safe: %+v\nold %s\nnew %s\nsent %v\nstored %v, now %+v", seed, changes, render(t, old), render(t, crd), object, was.Stored, is)
					}
				}
			}
		}
	}
	t.Logf("%d safe changes held for %d objects; %d examples held", safe, objects, examples)
	if safe < *seeds/5 || objects < *seeds*20 || examples < *seeds/5 {
		t.Error("too little was tested")
	}
}

// TestFittingOnlyLosesWhatItReports holds for any bundle what the minimal one promises.
func TestFittingOnlyLosesWhatItReports(t *testing.T) {
	total := 0
	for seed := range 200 {
		random := schematest.NewRandom(seed)
		crd := schematest.Widget(random.Object(4))
		fitted, report, err := fit.Fit(crd, fit.Budget{Bytes: 400 + random.IntN(crd.Size(schema.BareSizer()))})
		if err != nil || !installs(t, crd) {
			continue
		}
		lost := 0
		for _, c := range compare(t, crd, fitted).Changes {
			if c.Rule == diff.RuleRemoved {
				lost += c.Count
			} else if c.Level != diff.Safe {
				t.Errorf("seed %d: %s: %s", seed, c.Level, c.Message)
			}
		}
		// Fitting also counts an anyOf as a rule.
		if lost > report.LostRules {
			t.Errorf("seed %d: found %d lost rules, and fitting reported %d", seed, lost, report.LostRules)
		}
		total += lost
	}
	if total < 50 {
		t.Errorf("too few rules were lost: %d", total)
	}
}

func installs(t *testing.T, crd *schema.Unrolled) bool {
	return len(validation.ValidateCustomResourceDefinition(t.Context(), crd.Internal())) == 0
}

// hasListForString finds the one exception to the promise: the server lets a list pass for a string that has a format.
func hasListForString(n *schema.Node, value any) bool {
	if n == nil {
		return false
	}
	switch value := value.(type) {
	case []any:
		return n.Type == schema.String || slices.ContainsFunc(value, func(item any) bool { return hasListForString(n.Elem, item) })
	case map[string]any:
		for name, item := range value {
			if hasListForString(n.Child(name), item) || hasListForString(n.Elem, item) {
				return true
			}
		}
	}
	return false
}
