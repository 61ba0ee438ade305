package validate

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

func TestBatchesKeepTheVerdicts(t *testing.T) {
	var total tally
	for seed := range 100 {
		random := schematest.NewRandom(seed)
		spec := random.Object(3)
		named := func(i int) *yamldoc.Document {
			object := schematest.Resource(random.Value(spec))
			object["metadata"] = map[string]any{"name": fmt.Sprint("w", i)}
			return &yamldoc.Document{File: fmt.Sprint(i, ".yaml"), Value: object}
		}
		var documents []input
		for i := range 8 {
			documents = append(documents, input{Document: named(i)})
		}
		old := []*yamldoc.Document{named(2), named(7)}

		var crd any
		text, err := json.Marshal(schematest.Widget(spec).V1())
		if err := errors.Join(err, json.Unmarshal(text, &crd)); err != nil {
			t.Fatal(err)
		}
		check := func(batchSize int) (tally, []string) {
			run, err := newRun(Request{Config: &config.Config{}}, []*yamldoc.Document{{Value: crd}})
			run.old = oldObjects{identify(old[0]): old[:1], identify(old[1]): old[1:]}
			for batch := range slices.Chunk(documents, batchSize) {
				err = errors.Join(err, run.add(t.Context(), batch))
			}
			if err != nil {
				t.Fatal(err)
			}
			var lines []string
			for _, finding := range run.findings {
				lines = append(lines, fmt.Sprint(finding))
			}
			slices.Sort(lines)
			return run.tally, lines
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
