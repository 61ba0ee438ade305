package rules

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// demand is the part of a subtree that some rules read.
type demand struct {
	whole bool
	below map[string]*demand
}

func (d *demand) add(read Read) {
	for _, step := range read.Path {
		if d.below == nil {
			d.below = map[string]*demand{}
		}
		if d.below[step] == nil {
			d.below[step] = &demand{}
		}
		d = d.below[step]
	}
	d.whole = d.whole || read.Whole
}

// Slicer cuts nodes down to what decides how their rules compile and what they cost: the values that they read, and
// the required fields, from which the server estimates how many values fit in a request. The server's compiler takes
// time for every type below a rule, read or not.
type Slicer struct {
	required func(*schema.Node) *schema.Node
}

// NewSlicer returns a Slicer, which is not safe for concurrent use.
func NewSlicer() *Slicer {
	s := &Slicer{}
	s.required = schema.Once(func(n *schema.Node) *schema.Node { return s.cut(n, &demand{}) })
	return s
}

// Slice returns n cut down. isResource says that it is a root or an embedded resource.
func (s *Slicer) Slice(n *schema.Node, isResource bool) *schema.Node {
	d := &demand{}
	for _, rule := range n.XValidations {
		for _, read := range Reads(n, rule) {
			d.add(read)
		}
	}
	if isResource {
		for _, name := range []string{"apiVersion", "kind", "metadata"} {
			d.add(Read{Path: schema.Path{name}, Whole: true})
		}
	}
	return s.cut(n, d)
}

func (s *Slicer) cut(n *schema.Node, d *demand) *schema.Node {
	if d.whole || len(n.Fields) == 0 && n.Elem == nil {
		return n
	}
	child := func(step string, child *schema.Node) *schema.Node {
		if child.XEmbeddedResource {
			return child
		} else if d.below[step] != nil {
			return s.cut(child, d.below[step])
		}
		return s.required(child)
	}
	c := n.Copy()
	c.Fields = nil
	for _, field := range n.Fields {
		if d.below[field.Name] != nil || slices.Contains(n.Required, field.Name) {
			c.Fields = append(c.Fields, schema.Field{Name: field.Name, Node: child(field.Name, field.Node)})
		}
	}
	if n.Elem != nil {
		c.Elem = child(schema.Each, n.Elem)
	}
	return c
}
