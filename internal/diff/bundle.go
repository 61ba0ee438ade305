package diff

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Bundle is one side of a comparison.
type Bundle struct {
	CRDs []*schema.Unrolled
	// Conversion, which may be nil, says which of them get a webhook from elsewhere.
	Conversion *config.Conversion
	foreign    map[*schema.Unrolled]foreignKeys
}

// Decode returns the bundle of some CRD documents. A key that the CRD API does not have, as far as
// this build knows it, is not an error here: it is set aside, and a change to it needs review.
func Decode(documents []*yamldoc.Document) (*Bundle, diag.List) {
	crds := make([]*schema.Unrolled, len(documents))
	foreign := make([]foreignKeys, len(documents))
	findings := make([]diag.List, len(documents))
	// Problems are findings.
	_ = parallel.Each(context.Background(), "decoding CRDs", len(documents), func(i int) error {
		document := *documents[i]
		crds[i], findings[i] = schema.Decode(document.Value, document.Position)
		if crds[i] == nil {
			document.Value = runtime.DeepCopyJSONValue(document.Value) // Its schemas share parts with other documents.
			foreign[i] = takeForeignKeys(&document)
			crds[i], findings[i] = schema.Decode(document.Value, document.Position)
		}
		return nil
	})
	b := &Bundle{foreign: map[*schema.Unrolled]foreignKeys{}}
	for i, crd := range crds {
		if crd != nil {
			b.CRDs = append(b.CRDs, crd)
			b.foreign[crd] = foreign[i]
		}
	}
	return b, slices.Concat(findings...)
}
