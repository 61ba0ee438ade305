package schema

import (
	"slices"
)

// typeGraph says which named Go types hold which. Every cycle of nodes passes through a named type, so it is a cycle
// here too.
type typeGraph map[TypeName]*goType

type goType struct {
	holds []*goType
	// cycle is the same member for all types that reach each other, and nil for a type that does not reach itself.
	cycle *goType
	// finished numbers the types of the cycle in the order in which a depth-first walk from this one leaves them.
	finished map[*goType]int
}

func newTypeGraph(roots []*Node) typeGraph {
	graph := typeGraph{}
	var order []*goType
	typeOf := func(n *Node) *goType {
		if n.Origin.Type.Name == "" || len(n.Fields) == 0 && n.Elem == nil {
			return nil
		}
		if graph[n.Origin.Type] == nil {
			graph[n.Origin.Type] = &goType{}
			order = append(order, graph[n.Origin.Type])
		}
		return graph[n.Origin.Type]
	}
	var link func(holder *goType, n *Node)
	link = func(holder *goType, n *Node) {
		for _, child := range n.Children() {
			if held := typeOf(child); held == nil {
				link(holder, child)
			} else if !slices.Contains(holder.holds, held) {
				holder.holds = append(holder.holds, held)
			}
		}
	}
	Visit(func(_ Path, n *Node) {
		if holder := typeOf(n); holder != nil {
			link(holder, n)
		}
	}, roots...)
	markCycles(order)
	return graph
}

// markCycles finds the strongly connected components, by Tarjan's algorithm.
func markCycles(types []*goType) {
	var stack []*goType
	onStack := map[*goType]int{}
	seen := map[*goType]bool{}
	var walk func(t *goType) int
	walk = func(t *goType) int {
		height := len(stack)
		stack = append(stack, t)
		onStack[t] = height
		seen[t] = true
		lowest := height
		for _, held := range t.holds {
			if at, ok := onStack[held]; ok {
				lowest = min(lowest, at)
			} else if !seen[held] {
				lowest = min(lowest, walk(held))
			}
		}
		if lowest == height {
			for _, member := range stack[height:] {
				delete(onStack, member)
				if len(stack)-height > 1 || slices.Contains(t.holds, t) {
					member.cycle = t
				}
			}
			stack = stack[:height]
		}
		return lowest
	}
	for _, t := range types {
		if !seen[t] {
			walk(t)
		}
	}
}

// turnsAt reports whether the step from holder to held closes a turn of the cycle, for a walk that entered it at t.
// These are the back edges of a depth-first walk: every cycle has one, and unlike "held is already on the path" they
// do not depend on the path, of which there can be exponentially many.
func (t *goType) turnsAt(holder, held *goType) bool {
	if t.finished == nil {
		t.finished = map[*goType]int{}
		count := 0
		var walk func(*goType)
		walk = func(member *goType) {
			if _, seen := t.finished[member]; seen || member.cycle != t.cycle {
				return
			}
			t.finished[member] = 0
			for _, next := range member.holds {
				walk(next)
			}
			count++
			t.finished[member] = count
		}
		walk(t)
	}
	return t.finished[held] >= t.finished[holder]
}
