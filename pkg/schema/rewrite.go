package schema

import "slices"

// Rewriter copies graphs, cycles included, and edits each distinct node once. What was shared stays shared, also
// between the graphs that go through one Rewriter.
type Rewriter struct {
	edit   func(*Node) *Node
	nodes  map[*Node]*Node
	fields map[*Field][]Field
}

// NewRewriter returns a Rewriter. edit returns its argument or a replacement, whose children are then rewritten.
func NewRewriter(edit func(*Node) *Node) *Rewriter {
	return &Rewriter{edit: edit, nodes: map[*Node]*Node{}, fields: map[*Field][]Field{}}
}

// Rewrite returns the edited copy of the graph at n. A graph that it has returned before comes back as it is.
func (r *Rewriter) Rewrite(n *Node) *Node {
	if done, ok := r.nodes[n]; ok {
		return done
	}
	c := r.edit(n).Copy()
	r.nodes[n] = c
	r.nodes[c] = c
	if len(c.Fields) > 0 {
		fields, ok := r.fields[&c.Fields[0]]
		if !ok {
			fields = slices.Clone(c.Fields)
			r.fields[&c.Fields[0]] = fields
			for i := range fields {
				fields[i].Node = r.Rewrite(fields[i].Node)
			}
		}
		c.Fields = fields
	}
	if c.Elem != nil {
		c.Elem = r.Rewrite(c.Elem)
	}
	return c
}

// MapChildren returns n with each child replaced by what edit returns, or n itself if none changed. A nil removes a
// field.
func (n *Node) MapChildren(edit func(step string, child *Node) *Node) *Node {
	result, ownsFields := n, false
	for step, child := range n.Children() {
		switch edited := edit(step, child); {
		case edited == child:
		case ownsFields && edited != nil && step != Each:
			i, _ := result.fieldIndex(step)
			result.Fields[i].Node = edited
		default:
			result = result.WithChild(step, edited)
			ownsFields = true
		}
	}
	return result
}

// Visit calls visit once for each distinct node at and below roots, with the first path that leads to it. The path
// is only valid during the call.
func Visit(visit func(Path, *Node), roots ...*Node) {
	seen := map[*Node]bool{}
	var walk func(Path, *Node)
	walk = func(path Path, n *Node) {
		if seen[n] {
			return
		}
		seen[n] = true
		visit(path, n)
		for step, child := range n.Children() {
			walk(append(path, step), child)
		}
	}
	for _, root := range roots {
		walk(make(Path, 0, 64), root)
	}
}

// Memo returns a function that computes a value once for each distinct node of a graph without cycles. compute gets
// that same function, to call on children.
func Memo[T any](compute func(n *Node, self func(*Node) T) T) func(*Node) T {
	known := map[*Node]T{}
	var self func(*Node) T
	self = func(n *Node) T {
		value, ok := known[n]
		if !ok {
			value = compute(n, self)
			known[n] = value
		}
		return value
	}
	return self
}

// Once returns a function that calls edit once for each distinct node, and repeats its answer afterwards.
func Once(edit func(*Node) *Node) func(*Node) *Node {
	return Memo(func(n *Node, _ func(*Node) *Node) *Node { return edit(n) })
}
