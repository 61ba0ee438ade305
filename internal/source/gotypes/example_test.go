package gotypes_test

import (
	"context"
	"fmt"

	"github.com/crdpatch/crdpatch/internal/source/gotypes"
)

func ExampleLoad() {
	api, findings, err := gotypes.Load(context.Background(), gotypes.Options{Packages: []string{"../../patches/testdata/shop/v1"}})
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
