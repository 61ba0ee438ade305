package validate

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func TestBatchesKeepTheVerdicts(t *testing.T) {
	var total Tally
	for seed := range 100 {
		random := schematest.NewRandom(seed)
		spec := random.Object(3)
		named := func(i int) *yamldoc.Document {
			object := schematest.Resource(random.Value(spec))
			object["metadata"] = map[string]any{"name": fmt.Sprint("w", i)}
			return &yamldoc.Document{File: fmt.Sprint(i, ".yaml"), Value: object}
		}
		var documents []*yamldoc.Document
		for i := range 8 {
			documents = append(documents, named(i))
		}
		old := []*yamldoc.Document{named(2), named(7)}

		check := func(batchSize int) (Tally, []string) {
			run := NewRun([]*schema.Unrolled{schematest.Widget(spec)}, old)
			var lines []string
			for batch := range slices.Chunk(documents, batchSize) {
				findings, err := run.Check(t.Context(), batch)
				if err != nil {
					t.Fatal(err)
				}
				for _, finding := range findings {
					lines = append(lines, fmt.Sprint(finding))
				}
			}
			slices.Sort(lines)
			return run.Tally, lines
		}
		wantTally, want := check(len(documents))
		gotTally, got := check(1)
		if diff := cmp.Diff(want, got) + cmp.Diff(wantTally, gotTally); diff != "" {
			t.Fatalf("seed %d (-together +one by one):\n%s", seed, diff)
		}
		total.Checked, total.Invalid, total.Updates = total.Checked+gotTally.Checked, total.Invalid+gotTally.Invalid, total.Updates+gotTally.Updates
	}
	if total.Checked != 800 || total.Updates != 200 || total.Invalid < 80 || total.Invalid > 720 {
		t.Errorf("too one-sided, or miscounted: %+v", total)
	}
}
