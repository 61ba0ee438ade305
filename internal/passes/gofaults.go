package passes

import (
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// CheckGoTypes changes nothing. It follows the patches, which may have replaced the type at fault.
var CheckGoTypes = Pass{
	Name: "check-go-types",
	Doc:  "Reports the Go types and markers that have no faithful schema.",
	Run: func(crds []*schema.CRD, report Report) []*schema.CRD {
		schema.Visit(func(_ schema.Path, n *schema.Node) {
			if n.Hints.Problem != nil {
				report(*n.Hints.Problem)
			}
			reportAll(report, n.Hints.Faults)
		}, schema.Roots(crds)...)
		return crds
	},
}
