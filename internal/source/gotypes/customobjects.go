package gotypes

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// objects returns the schema of a type whose methods read and write only objects: its own fields, with any that the
// structs in the methods add or replace.
func (c *customJSON) objects(list []form) *schema.Node {
	own := c.plainShape(c.goType, c.how)
	nodes := make([]*schema.Node, len(list))
	usesOwnFields := false
	for i, f := range list {
		nodes[i] = c.nodeOf(f)
		usesOwnFields = usesOwnFields || f.own || slices.ContainsFunc(nodes[i].Fields, func(field schema.Field) bool {
			return own.Type == schema.Object && own.Child(field.Name) != nil
		})
	}
	hasFields := slices.ContainsFunc(nodes, func(n *schema.Node) bool { return len(n.Fields) > 0 })
	switch {
	case areSame(list) && (list[0].own || !usesOwnFields) && (!c.reads.raw || !hasFields):
		return c.oneOf(list)
	case !hasFields:
		return anyObject()
	}

	merged := nodes[0]
	if usesOwnFields && own.Elem == nil {
		merged = own
	}
	versions := map[string][]schema.Field{}
	keepsUnknown := c.reads.raw
	for i, n := range nodes {
		for _, field := range n.Fields {
			if later := c.reads.deferred[field.GoName]; later != nil && !list[i].own {
				field.Node = c.slot(func() *schema.Node { return c.typeNode(later, usage{}, nil) })
			}
			if _, isAsked := list[i].goType.(*askedKeys); !isAsked || merged.Child(field.Name) == nil {
				versions[field.Name] = append(versions[field.Name], field)
			}
		}
		// A map that is only written is a step on the way from the fields to the bytes.
		isRead := slices.Contains(c.reads.list, list[i])
		keepsUnknown = keepsUnknown || isRead && (n.Elem != nil || n.KeepsUnknown())
	}
	merged = merged.Copy()
	merged.Elem = nil
	merged.Fields = slices.Clone(merged.Fields)
	for name, fields := range versions {
		i := slices.IndexFunc(merged.Fields, func(field schema.Field) bool { return field.Name == name })
		if i < 0 {
			i = len(merged.Fields)
			merged.Fields = append(merged.Fields, fields[0])
		}
		merged.Fields[i].Node = c.commonField(merged.Fields[i].Node, fields)
	}
	schema.SortFields(merged.Fields)
	if keepsUnknown {
		merged = merged.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
	}
	return merged.WithOptional(c.notAlwaysWritten(merged)...)
}

// notAlwaysWritten returns the fields that are required only for their lack of omitempty, and that the method may omit.
func (c *customJSON) notAlwaysWritten(merged *schema.Node) []string {
	var names []string
	for _, f := range c.writes.list {
		structType, ok := pointee(f.goType).Underlying().(*types.Struct)
		if !ok || f.own {
			continue
		}
		written, _ := jsonFields(structType, func(*types.Var) bool { return true })
		for _, field := range merged.Fields {
			isAlwaysWritten := func(w jsonField) bool { return w.name == field.Name && !w.omittable }
			if field.Implied && !slices.ContainsFunc(written, isAlwaysWritten) {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

// commonField returns the schema of a field that is declared as one type, and read or written as others.
func (c *customJSON) commonField(declared *schema.Node, versions []schema.Field) *schema.Node {
	if !slices.ContainsFunc(versions, func(field schema.Field) bool { return field.Node != declared }) {
		return declared
	}
	return c.slot(func() *schema.Node {
		allLike := func(model *schema.Node) bool {
			return !slices.ContainsFunc(versions, func(field schema.Field) bool { return !c.alike(model, field.Node) })
		}
		if allLike(declared) || c.fill(declared).KeepsUnknown() && len(declared.Fields) == 0 {
			return c.fill(declared)
		}
		n := versions[0].Node
		if !allLike(n) || n.Type == anyType && !n.XIntOrString {
			n = placeProblem(unknownShape("the JSON methods of its struct decide its JSON",
				"if the struct's JSON is what its Go definition says, mark the struct +crdpatch:useFields"),
				declared.Origin.Source)
		}
		n = withOrigin(n, func(o *schema.Origin) { o.Source = declared.Origin.Source })
		n.Description = cmp.Or(declared.Description, n.Description)
		return n
	})
}

// alike reports whether two nodes have one JSON type and, if they hold objects, the same fields.
func (c *customJSON) alike(a, b *schema.Node) bool {
	const deepest = 10
	for range deepest {
		if c.fill(a).Type != c.fill(b).Type || !slices.Equal(a.FieldNames(), b.FieldNames()) ||
			(a.Elem == nil) != (b.Elem == nil) {
			return false
		}
		if a.Elem == nil {
			break
		}
		a = a.Elem
		b = b.Elem
	}
	return true
}
