package fit

import (
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// measures are facts about nodes, each computed once.
type measures struct {
	// bare is the size of a subtree without text.
	bare      func(*schema.Node) int
	nodes     func(*schema.Node) int
	height    func(*schema.Node) int
	shape     func(*schema.Node) uint64
	summary   func(*schema.Node) string
	holdsHigh func(*schema.Node) bool
	rules     func(*schema.Node) int
	skeletons map[use]skeleton
	surfaces  map[use]size
}

type size struct{ bytes, nodes int }

func (s size) plus(other size) size {
	return size{min(s.bytes+other.bytes, schema.Huge), min(s.nodes+other.nodes, schema.Huge)}
}

func newMeasures() *measures {
	m := &measures{
		bare: schema.BareSizer(), shape: schema.ShapeDigester(), skeletons: map[use]skeleton{},
		surfaces: map[use]size{}, nodes: schema.NodeCounter(), height: newHeight(),
	}
	m.rules = schema.Memo(func(n *schema.Node, rules func(*schema.Node) int) int {
		count := len(n.XValidations)
		for _, child := range n.Children() {
			count = min(count+rules(child), schema.Huge)
		}
		return count
	})
	m.holdsHigh = schema.Memo(func(n *schema.Node, holdsHigh func(*schema.Node) bool) bool {
		for _, child := range n.Children() {
			if child.Hints.Priority == schema.High || holdsHigh(child) {
				return true
			}
		}
		return false
	})
	m.summary = schema.Memo(func(n *schema.Node, _ func(*schema.Node) string) string {
		return schema.Summary(n.Description)
	})
	return m
}

// surface returns the size of a subtree without text, and with every object below the top one open.
func (m *measures) surface(u use) size {
	total, known := m.surfaces[u]
	if known {
		return total
	}
	total = size{schema.OwnSize(u.node), 1}
	for step, node := range u.node.Children() {
		child := u.child(step, node)
		if m.worthOpening(step, child) {
			total = total.plus(m.skeleton(child).size)
		} else {
			total = total.plus(m.surface(child))
		}
	}
	m.surfaces[u] = total
	return total
}

// worthOpening says which nodes may be left open. Lists and maps are not: they cost little, and their elements are.
func (m *measures) worthOpening(step string, u use) bool {
	n := u.node
	// The metadata at the root may constrain these two fields, and cannot be open.
	if step == "metadata" && len(n.Fields) <= 2 && (n.Child("name") != nil || n.Child("generateName") != nil) {
		return false
	}
	return n.Type == schema.Object && len(n.Fields) > 0 && m.bare(n) > m.skeleton(u).bytes
}

func (m *measures) opens(p *place) bool {
	return p.parent != nil && m.worthOpening(p.step, p.use)
}

func newHeight() func(*schema.Node) int {
	return schema.Memo(func(n *schema.Node, height func(*schema.Node) int) int {
		highest := 0
		for _, child := range n.Children() {
			highest = max(highest, height(child)+1)
		}
		return highest
	})
}
