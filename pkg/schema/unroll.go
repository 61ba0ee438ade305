package schema

// DefaultDepth is the number of nested levels of a recursive type that are validated, if the budget allows.
const DefaultDepth = 2

// Unroll returns the CRDs without cycles: a recursive type is copied for each nested level, and below the last level
// it is open. The copies are shared, so the graph grows by a small factor however large the schema it stands for.
func Unroll(crds []*CRD) []*Unrolled {
	u := unroller{types: newTypeGraph(Roots(crds)), done: map[visit]*Node{}}
	unrolled := make([]*Unrolled, len(crds))
	for i, crd := range crds {
		unrolled[i] = &Unrolled{*crd.WithRoots(func(_ int, root *Node) *Node {
			return u.unroll(visit{node: root, depth: DefaultDepth}, nil)
		})}
	}
	return unrolled
}

// visit is a node and all that decides how it is unrolled.
type visit struct {
	node *Node
	// entry is the type through which the walk came into the current cycle, and holder the nearest type above node.
	// Both are nil outside a cycle.
	entry, holder *goType
	// turns counts the turns of the current cycle, and level those of all cycles above.
	turns, level int
	depth        int
}

type unroller struct {
	types typeGraph
	done  map[visit]*Node
}

func (u *unroller) unroll(v visit, listKeys []string) *Node {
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
			next.entry = nil
			next.holder = nil
			next.turns = 0
		case v.entry == nil || v.entry.cycle != t.cycle:
			next.entry = t
			next.holder = t
			next.turns = 0
		default:
			next.holder = t
			if v.entry.turnsAt(v.holder, t) {
				next.turns = v.turns + 1
				next.level = v.level + 1
			}
		}
	}

	var n *Node
	if next.turns > v.turns && next.turns > next.depth {
		n = Opened(v.node, listKeys)
		n.Hints.Cut = true
	} else {
		n = v.node.MapChildren(func(_ string, child *Node) *Node {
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
