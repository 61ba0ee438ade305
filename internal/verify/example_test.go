package verify_test

import (
	"context"
	"fmt"
	"log"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
)

func ExampleInstall() {
	crds, _ := yamldoc.Parse("pets.yaml", []byte(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pet, plural: pets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`))
	examples, _ := yamldoc.Parse("rex.yaml", []byte(`apiVersion: example.com/v1
kind: Pet
metadata: {name: rex}
wings: 2
`))

	server, err := embedded.Start(context.Background(), embedded.Options{})
	if err != nil {
		log.Fatal(err)
	}
	findings, err := verify.Install(context.Background(), server, verify.Bundle{Name: "pets.yaml", CRDs: crds, Examples: examples})
	fmt.Println(findings, err, server.Stop())
	// Output: [rex.yaml:4:1: error: pets.yaml refuses this Pet: unknown field wings [example-refused]] <nil> <nil>
}
