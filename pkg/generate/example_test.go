package generate_test

import (
	"context"
	"fmt"

	"github.com/crdpatch/crdpatch/pkg/generate"
)

func ExampleLoad() {
	api, findings, err := generate.Load(context.Background(), generate.Options{Packages: []string{"../crdpatch/testdata/shop/v1"}})
	if api == nil {
		fmt.Println(findings, err)
		return
	}
	for _, crd := range api.CRDs {
		fmt.Println(crd.Meta.Name, crd.Roots[0].FieldNames())
	}
	// Output:
	// shops.example.com [apiVersion kind metadata spec]
}
