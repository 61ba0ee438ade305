package diff

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// asResource returns a root schema with what the server demands of every resource.
func asResource(root *schema.Node) *schema.Node {
	root = spellOut(root.With(func(p *schema.Props) { p.XEmbeddedResource = true })).WithRequired("metadata")
	return root.WithChild("metadata", root.Child("metadata").WithRequired("name"))
}

// spellOut returns n with what the server implies written down, and without what only repeats another keyword, so that
// two ways to say the same thing compare equal.
func spellOut(n *schema.Node) *schema.Node {
	if n.XIntOrString {
		isTypeList := func(anyOf []schema.Props) bool {
			return slices.Equal(sortedTexts(anyOf), sortedTexts(schema.IntOrStringAnyOf()))
		}
		n = n.With(func(p *schema.Props) {
			if isTypeList(p.AnyOf) {
				p.AnyOf = nil
			}
			p.AllOf = slices.DeleteFunc(slices.Clone(p.AllOf), func(part schema.Props) bool {
				return isTypeList(part.AnyOf) && text(part) == text(schema.Props{AnyOf: part.AnyOf})
			})
		})
	}
	// A list that keeps unknown fields keeps those of its items.
	if n.Type == schema.Array && n.KeepsUnknown() && n.Elem != nil {
		n = n.WithChild(schema.Each, keepingUnknown(n.Elem))
	}
	if n.XEmbeddedResource {
		word := schema.New(schema.Props{Type: schema.String})
		object := schema.New(schema.Props{Type: schema.Object})
		n = withFields(n, map[string]*schema.Node{"apiVersion": word, "kind": word, "metadata": object}).
			WithRequired("apiVersion", "kind")
		// Metadata is decoded as ObjectMeta, and never pruned by its schema.
		metadata := n.Child("metadata").WithObjectMeta()
		n = n.WithChild("metadata", schema.NewRewriter(keepingUnknown).Rewrite(metadata))
	}
	return n
}

func keepingUnknown(n *schema.Node) *schema.Node {
	if n.Type != schema.Object && n.Type != schema.Array {
		return n
	}
	return n.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
}

// withFields adds the fields that n does not declare.
func withFields(n *schema.Node, fields map[string]*schema.Node) *schema.Node {
	for name, field := range fields {
		if n.Child(name) == nil {
			n = n.WithChild(name, field)
		}
	}
	return n
}
