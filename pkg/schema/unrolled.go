package schema

import (
	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
)

// Unrolled is a CRD whose schemas have no cycles, so that it can be measured, written and sent to a server. It comes
// from [Unroll] or [Decode].
type Unrolled struct{ CRD }

// WithRoots is [CRD.WithRoots]. The edit must add no cycle.
func (c *Unrolled) WithRoots(edit func(version int, root *Node) *Node) *Unrolled {
	return &Unrolled{*c.CRD.WithRoots(edit)}
}

// Graphs returns the CRDs for code that also takes cycles.
func Graphs(unrolled ...*Unrolled) []*CRD {
	crds := make([]*CRD, len(unrolled))
	for i, crd := range unrolled {
		crds[i] = &crd.CRD
	}
	return crds
}

// Size returns the bytes of the CRD's document as compact JSON, with its schemas measured by sizeOf.
func (c *Unrolled) Size(sizeOf func(*Node) int) int {
	size := len(c.FrameJSON())
	for _, root := range c.Roots {
		size += sizeOf(root) - len("{}")
	}
	return size
}

// V1 returns the CRD in the API's own type. The result shares its schemas' parts.
func (c *Unrolled) V1() *v1.CustomResourceDefinition {
	convert := Converter()
	return c.Frame(func(version int) *Props { return convert(c.Roots[version]) })
}

// Converter returns a function that gives a schema without cycles in the API's own type. The results share parts.
func Converter() func(*Node) *Props {
	return Memo(func(n *Node, convert func(*Node) *Props) *Props {
		props := n.Props
		props.Description = n.Description
		if len(n.Fields) > 0 {
			props.Properties = make(map[string]Props, len(n.Fields))
			for _, field := range n.Fields {
				props.Properties[field.Name] = *convert(field.Node)
			}
		}
		if n.Elem != nil && n.Type == Array {
			props.Items = &v1.JSONSchemaPropsOrArray{Schema: convert(n.Elem)}
		} else if n.Elem != nil {
			props.AdditionalProperties = &v1.JSONSchemaPropsOrBool{Allows: true, Schema: convert(n.Elem)}
		}
		return &props
	})
}

// Nodes counts the schemas in the CRD, for each of which the API server spends memory.
func (c *Unrolled) Nodes() int {
	count := NodeCounter()
	nodes := 0
	for _, root := range c.Roots {
		nodes += count(root)
	}
	return nodes
}
