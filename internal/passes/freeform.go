package passes

import (
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// FreeForm is a repair.
var FreeForm = Pass{
	Name: "free-form",
	Doc:  "Keeps the values whose schema says nothing, which the server would refuse or prune.",
	Run:  keepFreeForm,
}

// keepFreeForm opens the nodes that say nothing of their value. controller-gen leaves them where a type recurs, and
// the server refuses them.
func keepFreeForm(crds []*schema.CRD, report Report) []*schema.CRD {
	reportAll(report, lostListKeys(crds))
	return schema.Rewrite(crds, func(n *schema.Node) *schema.Node {
		switch {
		case n.Type == "" && !n.XIntOrString && !n.KeepsUnknown() && len(n.Fields) == 0 && n.Elem == nil:
			return n.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
		case n.Type == schema.Array && n.Elem == nil && n.Items == nil:
			return n.WithChild(schema.Each, schema.Any())
		case hasUnknownKeys(n):
			return n.With(func(p *schema.Props) {
				p.XListType = nil
				p.XListMapKeys = nil
			})
		}
		return n
	})
}

// hasUnknownKeys is true of a list in a CRD file whose keys only the Go type knows.
func hasUnknownKeys(n *schema.Node) bool {
	return n.Origin.File == "" && n.ListType() == "map" && n.Elem != nil && n.Elem.Type == "" && len(n.Elem.Fields) == 0
}

func lostListKeys(crds []*schema.CRD) diag.List {
	var findings diag.List
	for _, crd := range crds {
		for version, root := range crd.Roots {
			schema.Visit(func(path schema.Path, n *schema.Node) {
				if !hasUnknownKeys(n) {
					return
				}
				source := crd.SourceOf(version, path, "x-kubernetes-list-type")
				findings = append(findings, diag.Warningf(source.Position, "list-keys-lost",
					"%s: the list loses its keys, since its items have no schema; server-side apply now replaces it whole", source.Label).
					About(crd.Resource(version)).WithPath(path.String()).WithSubject("loses its keys").
					WithHint("generate the CRD from its Go types, or set the list's items, type and keys with a patch"))
			}, root)
		}
	}
	return findings
}
