package crdpatch

import "github.com/crdpatch/crdpatch/pkg/schema"

// DefaultDepth is the number of nested levels of a recursive type that are validated, if the budget allows.
const DefaultDepth = 2

// Unroll returns the CRDs without cycles: a recursive type is copied for each nested level, and below the last level
// it is open. The copies are shared, so the graph grows by a small factor however large the schema it stands for.
func Unroll(crds []*schema.CRD) []*schema.CRD {
	u := unroller{types: newTypeGraph(schema.Roots(crds)), done: map[visit]*schema.Node{}}
	return schema.MapRoots(crds, func(root *schema.Node) *schema.Node {
		return u.unroll(visit{node: root, depth: DefaultDepth}, nil)
	})
}

// visit is a node and all that decides how it is unrolled.
type visit struct {
	node *schema.Node
	// entry is the type through which the walk came into the current cycle, and holder the nearest type above node.
	// Both are nil outside a cycle.
	entry, holder *goType
	// turns counts the turns of the current cycle, and level those of all cycles above.
	turns, level int
	depth        int
}

type unroller struct {
	types typeGraph
	done  map[visit]*schema.Node
}

func (u *unroller) unroll(v visit, listKeys []string) *schema.Node {
	if done, ok := u.done[v]; ok {
		return done
	}
	next := v
	if v.node.Hints.Depth != nil {
		next.depth = *v.node.Hints.Depth
	}
	if t := u.types[v.node.Origin.Type]; t != nil {
		switch {
		case t.cycle == nil:
			next.entry, next.holder, next.turns = nil, nil, 0
		case v.entry == nil || v.entry.cycle != t.cycle:
			next.entry, next.holder, next.turns = t, t, 0
		default:
			next.holder = t
			if v.entry.turnsAt(v.holder, t) {
				next.turns, next.level = v.turns+1, v.level+1
			}
		}
	}

	var n *schema.Node
	if next.turns > v.turns && next.turns > next.depth {
		n = schema.Opened(v.node, listKeys)
		n.Hints.Cut = true
	} else {
		n = v.node.MapChildren(func(_ string, child *schema.Node) *schema.Node {
			next.node = child
			return u.unroll(next, v.node.XListMapKeys)
		})
	}
	if next.level > 0 {
		n = n.Copy()
		n.Hints.Level = next.level
	}
	// A cut depends on the list that holds it.
	if !n.Hints.Cut {
		u.done[v] = n
	}
	return n
}
