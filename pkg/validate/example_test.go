package validate_test

import (
	"context"
	"fmt"

	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/validate"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

func ExampleRun_Check() {
	ctx := context.Background()
	crds, _, _ := bundle.Load(ctx, bundle.ReadOptions{}, "../crdtest/testdata/pets.yaml")
	documents, _ := yamldoc.Parse("rex.yaml", []byte(`apiVersion: example.com/v1
kind: Pet
metadata: {name: rex}
spec: {nmae: Rex}
`))
	findings, _ := validate.NewRun(crds, nil).Check(ctx, documents)
	fmt.Println(findings[0])
	// Output: rex.yaml:4:8: error: unknown field spec.nmae: did you mean "name"? [unknown-field]
}
