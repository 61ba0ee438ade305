package passes

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// SkipKinds returns the pass that leaves kinds out.
func SkipKinds(kinds []string) Pass {
	return Pass{
		Name: "skip-kinds",
		Doc:  "Leaves out the kinds in skipKinds.",
		Run: func(crds []*schema.CRD, _ Report) []*schema.CRD {
			isSkipped := func(crd *schema.CRD) bool { return slices.ContainsFunc(kinds, crd.Is) }
			return slices.DeleteFunc(slices.Clone(crds), isSkipped)
		},
	}
}
