package patches

import (
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// NilItemsAcceptor returns the edit for lists, where the server refuses a null rather than dropping it.
func NilItemsAcceptor() func(*schema.Node) *schema.Node {
	// One copy for each item node, or a list of itself would grow without end.
	nullable := schema.Once(func(item *schema.Node) *schema.Node {
		return item.With(func(p *schema.Props) { p.Nullable = true })
	})
	return func(n *schema.Node) *schema.Node {
		if n.Type != schema.Array || n.Elem == nil || !n.Elem.Origin.Nilable || n.Elem.Nullable ||
			n.ListType() != "atomic" {
			return n
		}
		return n.WithChild(schema.Each, nullable(n.Elem))
	}
}

// newRelaxer returns the rewriter behind the relax operation.
func newRelaxer() *schema.Rewriter {
	acceptNilItems := NilItemsAcceptor()
	return schema.NewRewriter(func(n *schema.Node) *schema.Node { return acceptNilItems(relax(n)) })
}

// relax keeps a node's structure, and of its constraints only those that no Go value can break.
func relax(n *schema.Node) *schema.Node {
	n = n.With(func(p *schema.Props) {
		var kept schema.Props
		if n.Origin.Wire != nil {
			kept = n.Origin.Wire.Props
		} else if p.Format == "int32" || p.Format == "int64" || p.Format == "date-time" {
			kept.Format = p.Format
		}
		if p.XIntOrString {
			kept.AnyOf = schema.IntOrStringAnyOf()
		}
		if n.ListType() == "atomic" {
			kept.XListType = p.XListType
		}
		kept.Type = p.Type
		kept.Title = p.Title
		kept.Default = p.Default
		kept.Example = p.Example
		kept.ExternalDocs = p.ExternalDocs
		kept.Nullable = p.Nullable
		kept.XIntOrString = p.XIntOrString
		kept.XMapType = p.XMapType
		kept.AdditionalProperties = p.AdditionalProperties
		kept.XPreserveUnknownFields = p.XPreserveUnknownFields
		kept.Required = nil
		kept.XValidations = nil
		if p.XEmbeddedResource {
			// The server would demand an apiVersion and a kind.
			kept.XPreserveUnknownFields = new(true)
		}
		*p = kept
	})
	n.Hints.Relaxed = true
	return n
}
