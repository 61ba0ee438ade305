// Package catalog finds the distinct object types of a schema graph and names them, for the outputs that describe each
// type once and refer to it: editor schemas, kustomize's schema and the reference. It takes graphs with cycles, and
// needs no Go types.
package catalog

import (
	"hash/maphash"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// View says what an output shows of a node, beside its children. Nodes that look alike in it, to any depth, are one
// type.
type View struct {
	// Definition returns what is shown with the type, and Use what is shown at each field that has it.
	Definition, Use func(*schema.Node) string
}

// Catalog knows which nodes are one type.
type Catalog struct {
	index map[*schema.Node]int
	// classes are equal for the nodes of one type.
	classes []uint64
}

// New compares the nodes at and below roots. It starts from what each node shows itself, and tells nodes apart by
// their children until a round separates no more.
func New(roots []*schema.Node, view View) *Catalog {
	c := &Catalog{index: map[*schema.Node]int{}}
	var nodes []*schema.Node
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		c.index[n] = len(nodes)
		nodes = append(nodes, n)
	}, roots...)

	seed := maphash.MakeSeed()
	uses := make([]uint64, len(nodes))
	for i, n := range nodes {
		uses[i] = maphash.String(seed, view.Use(n))
	}
	c.classes = make([]uint64, len(nodes))
	children := make([][]int, len(nodes))
	var parents []int
	for i, n := range nodes {
		c.classes[i] = maphash.String(seed, view.Definition(n))
		for step, child := range n.Children() {
			children[i] = append(children[i], c.index[child])
			c.classes[i] = maphash.Comparable(seed,
				[3]uint64{c.classes[i], maphash.String(seed, step), uses[c.index[child]]})
		}
		if children[i] != nil {
			parents = append(parents, i)
		}
	}

	next := make([]uint64, len(nodes))
	distinct := map[uint64]bool{}
	for before := -1; len(distinct) > before; {
		before = len(distinct)
		clear(distinct)
		copy(next, c.classes)
		for _, i := range parents {
			for _, child := range children[i] {
				next[i] = maphash.Comparable(seed, [2]uint64{next[i], c.classes[child]})
			}
			distinct[next[i]] = true
		}
		c.classes, next = next, c.classes
	}
	return c
}

// Inside returns the type that n is or holds in lists and maps, or else the scalar there.
func Inside(n *schema.Node) *schema.Node {
	for n.Elem != nil && !IsType(n) {
		n = n.Elem
	}
	return n
}

// IsType is true for an object with fields, and for a list or map that holds itself.
func IsType(n *schema.Node) bool {
	return len(n.Fields) > 0 || n.Elem != nil && len(n.Core().Fields) == 0 && n.Core().Elem != nil
}
