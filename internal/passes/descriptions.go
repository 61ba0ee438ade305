package passes

import (
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// ListDescriptions prepares CRDs for a bundle.
var ListDescriptions = Pass{
	Name: "list-descriptions",
	Doc:  "Drops the description of a described list's items, unless itemDescriptions is set.",
	Run:  describeListsOnce,
}

// ShortenDescriptions returns the pass for a limit, which may be nil.
func ShortenDescriptions(limit *int) Pass {
	return Pass{
		Name: "short-descriptions",
		Doc:  "Cuts every description to maxDescriptionLength.",
		Run: func(crds []*schema.CRD, _ Report) []*schema.CRD {
			if limit == nil {
				return crds
			}
			return schema.Rewrite(crds, func(n *schema.Node) *schema.Node {
				n = n.Copy()
				n.Description = schema.Truncate(n.Description, *limit)
				return n
			})
		},
	}
}

// describeListsOnce drops the description of the elements of a described list or map, since `kubectl explain` prints
// the two as one text. In a CRD that was read from a file, it drops only one that repeats the list's.
func describeListsOnce(crds []*schema.CRD, _ Report) []*schema.CRD {
	plain := map[*schema.Node]*schema.Node{}
	var undescribed func(n *schema.Node) *schema.Node
	undescribed = func(n *schema.Node) *schema.Node {
		if plain[n] == nil {
			c := n.Copy()
			plain[n] = c
			plain[c] = c
			c.Description = ""
			if n.Elem != nil {
				c.Elem = undescribed(n.Elem)
			}
		}
		return plain[n]
	}
	return schema.Rewrite(crds, func(n *schema.Node) *schema.Node {
		if n.Elem == nil || n.Description == "" || n.Origin.File == "" && n.Elem.Description != n.Description {
			return n
		}
		return n.WithChild(schema.Each, undescribed(n.Elem))
	})
}

// DropDescriptions comes before fitting, which then has less to do.
var DropDescriptions = BundlePass{
	Name: "drop-descriptions",
	Doc:  "Drops every description, in a bundle with descriptions: false.",
	Run: func(crd Fitted, _ Report) Fitted {
		if wanted := crd.Bundle.Descriptions; wanted == nil || *wanted {
			return crd
		}
		rewriter := schema.NewRewriter((*schema.Node).WithoutDescription)
		crd.Unrolled = crd.WithRoots(func(_ int, root *schema.Node) *schema.Node { return rewriter.Rewrite(root) })
		return crd
	},
}
