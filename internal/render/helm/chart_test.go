package helm_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crdpatch/crdpatch/internal/render/helm"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func Example() {
	widget := schematest.Widget(schema.New(schema.Props{Type: schema.String}))
	crds := schema.Unroll([]*schema.CRD{helm.ForRelease(&widget.CRD)})
	fmt.Println(helm.Budget(context.Background(), crds, 1_280_000))
	files, _ := helm.Chart{Name: "widget-crds", Version: "1.0.0", Comment: func(*schema.CRD) string { return "Generated." }}.Files(crds)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Println(name)
	}
	// Output:
	// 1280000 <nil>
	// Chart.yaml
	// charts/definitions/Chart.yaml
	// charts/definitions/example.com_widgets.yaml
	// templates/example.com_widgets.yaml
	// values.schema.json
	// values.yaml
}

func TestManySmallCRDsShareTheSecret(t *testing.T) {
	// Sixty CRDs of 33 KB of text that halves when packed.
	random, spec := rand.New(rand.NewPCG(1, 2)), schema.New(schema.Props{Type: schema.Object})
	for i := range 200 {
		field := schema.New(schema.Props{Type: schema.String})
		for range 8 {
			field.Description += fmt.Sprintf("%x", random.Uint64())
		}
		spec = spec.WithChild(fmt.Sprint("f", i), field)
	}
	budget, err := helm.Budget(t.Context(), slices.Repeat([]*schema.Unrolled{schematest.Widget(spec)}, 60), 1_280_000)
	if err != nil || budget < 20_000 || budget > 33_000 {
		t.Errorf("got the budget %d, %v", budget, err)
	}
}
