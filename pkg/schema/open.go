package schema

import "slices"

// Any returns a node that keeps every JSON value, null included.
func Any() *Node { return New(Props{XPreserveUnknownFields: new(true), Nullable: true}) }

// Opened returns a node of n's JSON type that accepts and keeps all that n does, and says nothing of its contents.
// keys are the list-map keys of the list that holds n: the server demands that they stay declared.
func Opened(n *Node, keys []string) *Node {
	props := Props{
		Type: n.Type, Nullable: n.Nullable, Default: n.Default, XMapType: n.XMapType, XPreserveUnknownFields: new(true),
	}
	open := n.Copy()
	open.Fields = nil
	open.Elem = nil
	open.Hints.Problem = nil
	for _, field := range n.Fields {
		if slices.Contains(keys, field.Name) {
			open.Fields = append(open.Fields, field)
			if slices.Contains(n.Required, field.Name) {
				props.Required = append(props.Required, field.Name)
			}
		}
	}
	if n.Type == Array {
		props.XPreserveUnknownFields = nil
		open.Elem = Any()
		if n.ListType() == "map" && n.Elem != nil {
			props.XListType = n.XListType
			props.XListMapKeys = n.XListMapKeys
			open.Elem = Opened(n.Elem, n.XListMapKeys)
		}
	}
	open.Keywords = NewKeywords(props)
	return open
}
