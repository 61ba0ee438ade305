package diff_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crdpatch/crdpatch/internal/diff"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

func ExampleCompare() {
	release := func(fields string) *diff.Bundle {
		documents, _ := yamldoc.Parse("widgets.yaml", []byte(`
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: `+fields+`}}}}}`))
		bundle, findings := diff.Decode(documents)
		if findings != nil {
			log.Fatal(findings)
		}
		return bundle
	}
	before := release(`{replicas: {type: integer, minimum: 1}, colour: {type: string}}`)
	after := release(`{replicas: {type: integer, minimum: 2}, size: {type: string}}`)

	report, err := diff.Compare(context.Background(), before, after, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range report.Changes {
		fmt.Printf("%s: %s\n", change.Level, change.Message)
	}
	// Output:
	// breaking: stored values of spec.colour will be pruned: the field is gone
	// breaking: objects with spec.replicas: 1 will be refused: minimum is now 2 (was 1)
	// safe: spec.size is new
}
