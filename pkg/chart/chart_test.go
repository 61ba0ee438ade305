package chart_test

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/chart"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func Example() {
	crds := []*schema.CRD{chart.Kept(schematest.Widget(schema.New(schema.Props{Type: schema.String})))}
	fmt.Println(chart.Budget(context.Background(), crds, 1_280_000))
	files, _ := chart.Chart{Name: "widget-crds", Version: "1.0.0", Comment: "Generated."}.Files(crds)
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
