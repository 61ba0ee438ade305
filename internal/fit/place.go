package fit

import (
	"cmp"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// place is one use of a node. Places are made only for what is in the fitted schema, and for first uses.
type place struct {
	use
	parent   *place
	step     string
	children []place

	// depth counts the fields from the root.
	depth int
	// nesting counts the steps from the root.
	nesting int
	// repeat is the size of the outermost repeat that the place is in, or 0 in a first use.
	repeat int
	// inStatus is set under status, and inCollection in a list or a map.
	inStatus, inCollection bool
	// extraLevel is set beyond the first level of a recursion, and in any level of one that is inside a repeat.
	extraLevel bool
	priority   schema.Priority

	// open and text are what the fitted schema has here. intact says that nothing is open at or below the place.
	open, intact bool
	text         string
}

func (p *place) path() schema.Path {
	if p.parent == nil {
		return nil
	}
	return append(p.parent.path(), p.step)
}

func (p *place) child(step string) *place {
	for i := range p.children {
		if p.children[i].step == step {
			return &p.children[i]
		}
	}
	return nil
}

// repeatsParentsText is true for the elements of a described list or map.
func (p *place) repeatsParentsText() bool {
	return p.step == schema.Each && (p.parent.node.Description != "" || p.parent.repeatsParentsText())
}

func (m *measures) childrenOf(p *place) []place {
	if p.children != nil || len(p.node.Fields) == 0 && p.node.Elem == nil {
		return p.children
	}
	p.children = make([]place, 0, len(p.node.Fields)+1)
	for step, node := range p.node.Children() {
		child := place{
			use: p.use.child(step, node), parent: p, step: step, depth: p.depth + 1, nesting: p.nesting + 1,
			repeat:     p.repeat,
			extraLevel: p.extraLevel,
			inStatus:   p.inStatus || p.parent == nil && step == "status", inCollection: p.inCollection,
			priority: cmp.Or(node.Hints.Priority, p.priority),
		}
		if step == schema.Each {
			child.depth = p.depth
			child.inCollection = true
		}
		if node.Hints.Level > p.node.Hints.Level {
			child.extraLevel = p.repeat > 0
			child.repeat = cmp.Or(p.repeat, m.bare(node))
		}
		p.children = append(p.children, child)
	}
	return p.children
}

// findRepeats picks the first use of each shape of object, and marks the others as repeats. Only the children of
// first uses are looked at, and taller shapes are decided first, so that all the uses of a shape are known in time.
func (m *measures) findRepeats(root *place) {
	byHeight := make([][]*place, m.height(root.node)+1)
	var collect func(*place)
	collect = func(p *place) {
		children := m.childrenOf(p)
		for i := range children {
			if child := &children[i]; child.repeat == 0 && len(child.node.Fields) > 0 {
				byHeight[m.height(child.node)] = append(byHeight[m.height(child.node)], child)
			} else if child.repeat == 0 {
				collect(child)
			}
		}
	}
	collect(root)
	// A patch can make the uses of one Go type differ, and the lesser of them are repeats all the same.
	shapes := map[uint64]bool{}
	goTypes := map[schema.TypeName]*place{}
	for height := len(byHeight) - 1; height > 0; height-- {
		uses := byHeight[height]
		slices.SortStableFunc(uses, byImportance)
		for _, use := range uses {
			shape := m.shape(use.node)
			goType := use.node.Origin.Type
			if first := goTypes[goType]; shapes[shape] ||
				goType.Name != "" && first != nil && byImportance(first, use) < 0 {
				use.repeat = m.bare(use.node)
			} else {
				shapes[shape] = true
				goTypes[goType] = use
				collect(use)
			}
		}
	}
}

func byImportance(a, b *place) int {
	return cmp.Or(falseFirst(a.priority == schema.Low, b.priority == schema.Low), falseFirst(a.inStatus, b.inStatus),
		falseFirst(!a.inCollection, !b.inCollection), a.depth-b.depth)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
