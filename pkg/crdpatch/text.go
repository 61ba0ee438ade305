package crdpatch

import "github.com/crdpatch/crdpatch/pkg/schema"

// DescribeListsOnce drops the description of the elements of a described list or map, since `kubectl explain` prints
// the two as one text. In a CRD that was read from a file, it drops only one that repeats the list's.
func DescribeListsOnce(crds []*schema.CRD) []*schema.CRD {
	plain := map[*schema.Node]*schema.Node{}
	var undescribed func(n *schema.Node) *schema.Node
	undescribed = func(n *schema.Node) *schema.Node {
		if plain[n] == nil {
			c := n.Copy()
			plain[n], plain[c], c.Description = c, c, ""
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
