package crdpatch

import "github.com/crdpatch/crdpatch/pkg/schema"

// keepFreeForm opens the nodes that say nothing of their value. controller-gen leaves them where a type recurs, and
// the server refuses them.
func keepFreeForm(crds []*schema.CRD) []*schema.CRD {
	return schema.Rewrite(crds, func(n *schema.Node) *schema.Node {
		switch {
		case n.Type == "" && !n.XIntOrString && !n.KeepsUnknown() && len(n.Fields) == 0 && n.Elem == nil:
			return n.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
		case n.Type == schema.Array && n.Elem == nil && n.Items == nil:
			return n.WithChild(schema.Each, schema.Any())
		case n.Origin.File == "" && n.ListType() == "map" && n.Elem != nil && n.Elem.Type == "" && len(n.Elem.Fields) == 0:
			// Only the Go type knows what its keys are.
			return n.With(func(p *schema.Props) { p.XListType, p.XListMapKeys = nil, nil })
		}
		return n
	})
}
