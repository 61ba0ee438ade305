package validate_test

import (
	"context"
	"fmt"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/validate"
)

func ExampleRun_Check() {
	ctx := context.Background()
	crds, _, _ := bundle.Load(ctx, bundle.ReadOptions{}, "../../pkg/crdtest/testdata/pets.yaml")
	documents, _ := yamldoc.Parse("rex.yaml", []byte(`apiVersion: example.com/v1
kind: Pet
metadata: {name: rex}
spec: {nmae: Rex}
`))
	findings, _ := validate.NewRun(crds, nil).Check(ctx, documents)
	fmt.Println(findings[0])
	// Output: rex.yaml:4:8: error: unknown field spec.nmae: did you mean "name"? [unknown-field]
}
