package fit

import (
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// measures are facts about nodes, each computed once.
type measures struct {
	// bare is the size of a subtree without text, and surface its size with every object below the top one open.
	bare, surface func(*schema.Node) int
	height        func(*schema.Node) int
	shape         func(*schema.Node) uint64
	summary       func(*schema.Node) string
	holdsHigh     func(*schema.Node) bool
	contents      func(*schema.Node) Counts
	stubs         map[stubKey]stub
}

// stub is an object once it is opened.
type stub struct {
	node *schema.Node
	size int
}

type stubKey struct {
	node *schema.Node
	keys string
}

func newMeasures() *measures {
	m := &measures{bare: schema.BareSizer(), shape: schema.ShapeDigester(), stubs: map[stubKey]stub{}, contents: newCounter()}
	m.surface = schema.Memo(func(n *schema.Node, surface func(*schema.Node) int) int {
		size := schema.OwnSize(n)
		for step, child := range n.Children() {
			if m.worthOpening(step, child, n.XListMapKeys) {
				size += m.stub(child, n.XListMapKeys).size
			} else {
				size += surface(child)
			}
		}
		return size
	})
	m.height = schema.Memo(func(n *schema.Node, height func(*schema.Node) int) int {
		highest := 0
		for _, child := range n.Children() {
			highest = max(highest, height(child)+1)
		}
		return highest
	})
	m.holdsHigh = schema.Memo(func(n *schema.Node, holdsHigh func(*schema.Node) bool) bool {
		for _, child := range n.Children() {
			if child.Hints.Priority == schema.High || holdsHigh(child) {
				return true
			}
		}
		return false
	})
	m.summary = schema.Memo(func(n *schema.Node, _ func(*schema.Node) string) string { return schema.Summary(n.Description) })
	return m
}

func (m *measures) stub(n *schema.Node, listKeys []string) stub {
	key := stubKey{n, strings.Join(listKeys, ",")}
	s, ok := m.stubs[key]
	if !ok {
		s.node = schema.Opened(n, listKeys).MapChildren(func(_ string, child *schema.Node) *schema.Node {
			child = child.Copy()
			child.Description = ""
			return child
		})
		s.size = m.bare(s.node)
		m.stubs[key] = s
	}
	return s
}

// worthOpening says which nodes may be left open. Lists and maps are not: they cost little, and their elements are.
func (m *measures) worthOpening(step string, n *schema.Node, listKeys []string) bool {
	// The metadata at the root may constrain these two fields, and cannot be open.
	if step == "metadata" && len(n.Fields) <= 2 && (n.Child("name") != nil || n.Child("generateName") != nil) {
		return false
	}
	return n.Type == schema.Object && len(n.Fields) > 0 && m.bare(n) > m.stub(n, listKeys).size
}

func (m *measures) opens(p *place) bool {
	return p.parent != nil && m.worthOpening(p.step, p.node, p.listKeys())
}
