package passes

import (
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// EnumMarkers returns the pass that carries out ignoreEnumMarkers.
func EnumMarkers(cfg *config.Config) Pass {
	return Pass{
		Name: "enum-markers",
		Doc:  "Drops the enums that come from +enum, if ignoreEnumMarkers is set.",
		Run: func(crds []*schema.CRD, _ Report) []*schema.CRD {
			if !cfg.IgnoreEnumMarkers {
				return crds
			}
			return schema.Rewrite(crds, withoutAdvisoryEnum)
		},
	}
}

func withoutAdvisoryEnum(n *schema.Node) *schema.Node {
	if !n.Origin.Marks["enum"].Advisory {
		return n
	}
	return n.With(func(p *schema.Props) { p.Enum = nil })
}
