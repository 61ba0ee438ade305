package passes

import (
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Unroll stands between the passes on graphs and those on a bundle.
var Unroll = Of[[]*schema.CRD, []*schema.Unrolled]{
	Name: "unroll",
	Doc:  "Copies a recursive type for each nested level that is validated, and keeps deeper levels unchecked.",
	Run:  func(crds []*schema.CRD, _ Report) []*schema.Unrolled { return schema.Unroll(crds) },
}
