package bundle_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
)

func ExampleRead() {
	install := strings.NewReader(`apiVersion: v1
kind: Namespace
metadata: {name: zoo}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pets.example.com}
`)
	crds, findings, err := bundle.Read(context.Background(), "-", bundle.ReadOptions{Stdin: install})
	if err != nil || findings.HasErrors() {
		log.Fatal(err, findings)
	}
	for _, crd := range crds {
		fmt.Println(crd.Position(), crd.Text("metadata", "name"))
	}
	// Output: <stdin>:5:1 pets.example.com
}
