package compat

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// Bundle is one side of a comparison.
type Bundle struct {
	CRDs    []*schema.CRD
	foreign map[*schema.CRD]foreignKeys
}

// Decode returns the bundle of some CRD documents. A key that the CRD API does not have, as far as
// this build knows it, is not an error here: it is set aside, and a change to it needs review.
func Decode(documents []*yamldoc.Document) (*Bundle, diag.List) {
	crds, foreign, findings := make([]*schema.CRD, len(documents)), make([]foreignKeys, len(documents)), make([]diag.List, len(documents))
	_ = parallel.Each(context.Background(), "decoding CRDs", len(documents), func(i int) error { // Problems are findings.
		document := *documents[i]
		if crds[i], findings[i] = schema.Decode(document.Value, document.Position); crds[i] == nil {
			document.Value = runtime.DeepCopyJSONValue(document.Value) // Its schemas share parts with other documents.
			foreign[i] = takeForeignKeys(&document)
			crds[i], findings[i] = schema.Decode(document.Value, document.Position)
		}
		return nil
	})
	b := &Bundle{foreign: map[*schema.CRD]foreignKeys{}}
	for i, crd := range crds {
		if crd != nil {
			b.CRDs, b.foreign[crd] = append(b.CRDs, crd), foreign[i]
		}
	}
	return b, slices.Concat(findings...)
}
