// Package schema is the graph that every stage of crdpatch works on: OpenAPI schemas whose nodes are shared between
// all uses of a Go type, remember where they came from, and may form cycles until they are unrolled.
//
// A node is never changed once another stage can see it. Every edit copies.
package schema

import (
	"iter"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The JSON types.
const (
	Object  = "object"
	Array   = "array"
	String  = "string"
	Integer = "integer"
	Number  = "number"
	Boolean = "boolean"
)

// Node is the schema of one value.
type Node struct {
	// Keywords is never nil. It holds all but the description and the children.
	*Keywords
	Description string
	// Fields are the properties of an object, sorted by name.
	Fields []Field
	// Elem is the schema of an array's items or of a map's values.
	Elem *Node
	// Origin is never nil. It is empty for a node that was read from a CRD.
	Origin *Origin
	Hints  Hints
}

// Field is one property of an object.
type Field struct {
	Name string
	Node *Node
	// GoName is the Go field, and Owner the struct that declares it.
	GoName string
	Owner  TypeName
	// Via holds the embedded fields through which the field was promoted.
	Via []GoField
	// Implied says that the field is required only because it lacks omitempty.
	Implied bool
}

// Priority says how long fitting keeps a subtree. The zero value inherits the parent's.
type Priority int8

// The priorities.
const (
	Low Priority = iota + 1
	Normal
	High
)

// Hints guide later stages, and are never written to a CRD.
type Hints struct {
	// Level counts the turns of a recursion above the node. A node above level 0 is a copy that unrolling made.
	Level int
	// Cut marks the open node at which unrolling stopped.
	Cut bool
	// Relaxed says that a patch dropped the constraints at and below the node.
	Relaxed bool
	// Depth is the number of levels to unroll at and below the node, if a patch set it.
	Depth    *int
	Priority Priority
	// MergeKey is the field that identifies a list's entries in a patch. Unless MergeKeyChosen is set it comes from a
	// struct tag, which does not promise that every entry has one.
	MergeKey       string
	MergeKeyChosen bool
	// References, if set, are the kinds of object that the value names, as a patch gave them.
	References []string
	// Problem is reported if the node survives the patches.
	Problem *diag.Finding
	// Faults are the markers that do not fit the node. They too are reported only if it survives.
	Faults []diag.Finding
	// Added marks a field that crdpatch adds to what controller-gen writes.
	Added bool
}

// New returns a node with no children and no origin.
func New(props Props) *Node { return &Node{Keywords: NewKeywords(props), Origin: &Origin{}} }

// Copy returns a node that shares everything with n.
func (n *Node) Copy() *Node {
	c := *n
	return &c
}

// With returns a copy of n with edited keywords. The edit must replace slices and pointers, not write through them.
func (n *Node) With(edit func(*Props)) *Node {
	c, props := n.Copy(), n.Props
	edit(&props)
	c.Keywords = NewKeywords(props)
	return c
}

// WithoutDescription returns a copy of n with no description of its own.
func (n *Node) WithoutDescription() *Node {
	c := n.Copy()
	c.Description = ""
	return c
}

// Child returns the node one step below n, or nil.
func (n *Node) Child(step string) *Node {
	if step == Each {
		return n.Elem
	}
	if i, found := n.fieldIndex(step); found {
		return n.Fields[i].Node
	}
	return nil
}

// WithChild returns a copy of n with the node one step below it replaced or added. A nil child removes a field.
func (n *Node) WithChild(step string, child *Node) *Node {
	c := n.Copy()
	i, found := n.fieldIndex(step)
	switch {
	case step == Each:
		c.Elem = child
	case child == nil && found:
		c = n.WithOptional(step)
		c.Fields = slices.Delete(slices.Clone(n.Fields), i, i+1)
	case found:
		c.Fields = slices.Clone(n.Fields)
		c.Fields[i].Node = child
	case child != nil:
		c.Fields = slices.Insert(slices.Clone(n.Fields), i, Field{Name: step, Node: child})
	}
	return c
}

// WithRequired returns a copy of n in which the named fields are required.
func (n *Node) WithRequired(names ...string) *Node {
	return n.With(func(p *Props) { p.Required = union(p.Required, names) })
}

// WithOptional returns a copy of n in which the named fields are optional.
func (n *Node) WithOptional(names ...string) *Node {
	return n.With(func(p *Props) {
		p.Required = slices.DeleteFunc(slices.Clone(p.Required), func(name string) bool {
			return slices.Contains(names, name)
		})
	})
}

// Demands reports whether a user must write a declared field. The server adds defaults before it asks for the required.
func (n *Node) Demands(name string) bool {
	return slices.Contains(n.Required, name) && n.Child(name) != nil && n.Child(name).Default == nil
}

func (n *Node) fieldIndex(name string) (int, bool) {
	return slices.BinarySearchFunc(n.Fields, name, func(f Field, name string) int {
		return strings.Compare(f.Name, name)
	})
}

// Children yields each step below n with its node: the fields in order, then the element.
func (n *Node) Children() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		for i := range n.Fields {
			if !yield(n.Fields[i].Name, n.Fields[i].Node) {
				return
			}
		}
		if n.Elem != nil {
			yield(Each, n.Elem)
		}
	}
}

// FieldNames returns the names of n's fields.
func (n *Node) FieldNames() []string {
	names := make([]string, len(n.Fields))
	for i := range n.Fields {
		names[i] = n.Fields[i].Name
	}
	return names
}

// Core returns the node inside all of n's lists and maps.
func (n *Node) Core() *Node {
	// The bound ends the walk of a list that holds itself.
	for i := 0; n.Elem != nil && len(n.Fields) == 0 && i < 100; i++ {
		n = n.Elem
	}
	return n
}

// SortFields puts fields in the order that [Node.Fields] demands.
func SortFields(fields []Field) {
	slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
}

func union(a, b []string) []string {
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// MergeKeys returns the fields by which a patch may merge the entries of a list, or nil. kustomize loses entries whose
// key is missing or repeated, so a key that may be left out counts only if the author chose it.
func (n *Node) MergeKeys() []string {
	keys := n.XListMapKeys
	switch {
	case n.Type != Array || n.Elem == nil:
		return nil
	case n.Hints.MergeKeyChosen:
		return []string{n.Hints.MergeKey}
	case n.XListType == nil && n.Hints.MergeKey != "":
		keys = []string{n.Hints.MergeKey}
	}
	for _, key := range keys {
		if !n.Elem.Demands(key) {
			return nil
		}
	}
	return keys
}
