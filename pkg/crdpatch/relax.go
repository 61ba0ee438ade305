package crdpatch

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// acceptNilInStatus lets a controller write the null that Go makes of a nil without omitempty. The server drops such
// a field, so it must not be required. Nor does +enum hold there: a newer controller may write a newer value.
func acceptNilInStatus(crds []*schema.CRD) []*schema.CRD {
	keys, acceptNilItems := map[*schema.Node][]string{}, newNilItemsAcceptor()
	rewriter := schema.NewRewriter(func(n *schema.Node) *schema.Node {
		var nilable []string
		for _, field := range n.Fields {
			if field.Implied && field.Node.Origin.Nilable && !field.Node.Nullable && !slices.Contains(keys[n], field.Name) {
				nilable = append(nilable, field.Name)
			}
		}
		if nilable != nil {
			n = n.WithRequired(false, nilable...)
		}
		if n.Origin.Marks["enum"].Advisory {
			n = n.With(func(p *schema.Props) { p.Enum = nil })
		}
		if n.ListType() == "map" && n.Elem != nil {
			keys[n.Elem] = n.XListMapKeys
		}
		return acceptNilItems(n)
	})
	return schema.MapRoots(crds, func(root *schema.Node) *schema.Node {
		if status := root.Child("status"); status != nil {
			return root.WithChild("status", rewriter.Rewrite(status))
		}
		return root
	})
}

// newNilItemsAcceptor returns the edit for lists, where the server refuses a null rather than dropping it.
func newNilItemsAcceptor() func(*schema.Node) *schema.Node {
	// One copy for each item node, or a list of itself would grow without end.
	nullable := schema.Once(func(item *schema.Node) *schema.Node {
		return item.With(func(p *schema.Props) { p.Nullable = true })
	})
	return func(n *schema.Node) *schema.Node {
		if n.Type != schema.Array || n.Elem == nil || !n.Elem.Origin.Nilable || n.Elem.Nullable || n.ListType() != "atomic" {
			return n
		}
		return n.WithChild(schema.Each, nullable(n.Elem))
	}
}

// newRelaxer returns the rewriter behind the relax operation.
func newRelaxer() *schema.Rewriter {
	acceptNilItems := newNilItemsAcceptor()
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
		kept.Type, kept.Title, kept.Default, kept.Example, kept.ExternalDocs = p.Type, p.Title, p.Default, p.Example, p.ExternalDocs
		kept.Nullable, kept.XIntOrString, kept.XMapType = p.Nullable, p.XIntOrString, p.XMapType
		kept.AdditionalProperties, kept.XPreserveUnknownFields = p.AdditionalProperties, p.XPreserveUnknownFields
		kept.Required, kept.XValidations = nil, nil
		if p.XEmbeddedResource {
			// The server would demand an apiVersion and a kind.
			kept.XPreserveUnknownFields = new(true)
		}
		*p = kept
	})
	n.Hints.Relaxed = true
	return n
}
