package jsonschema

import (
	"encoding/json"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// asWritten returns a CRD for each served version, whose schema describes a file and not a stored object. The server
// drops nulls and adds defaults before it validates, so a file may have a null for an optional field, and may leave
// out a required one that has a default.
func asWritten(crds []*schema.CRD) []*schema.CRD {
	withNull := map[*schema.Keywords]*schema.Keywords{}
	nullable := schema.Once(func(n *schema.Node) *schema.Node {
		if withNull[n.Keywords] == nil {
			withNull[n.Keywords] = n.With(func(p *schema.Props) { p.Nullable = true }).Keywords
		}
		c := n.Copy()
		c.Keywords = withNull[n.Keywords]
		return c
	})
	rewriter := schema.NewRewriter(func(n *schema.Node) *schema.Node {
		for _, field := range n.Fields {
			if field.Node.Default != nil && slices.Contains(n.Required, field.Name) {
				n = n.WithOptional(field.Name)
			}
		}
		return n.MapChildren(func(step string, child *schema.Node) *schema.Node {
			if child.Nullable || n.Type == schema.Array && child.Default == nil || slices.Contains(n.Required, step) {
				return child
			}
			return nullable(child)
		})
	})

	var kinds []*schema.CRD
	for _, crd := range schema.WithImplicitFields(crds) {
		for i, version := range crd.Spec.Versions {
			if version.Served {
				root := withValue(withValue(crd.Roots[i], "apiVersion", crd.Spec.Group+"/"+version.Name), "kind",
					crd.Kind())
				kind := *crd
				kind.Spec.Versions = crd.Spec.Versions[i : i+1]
				kind.Roots = []*schema.Node{rewriter.Rewrite(root)}
				kinds = append(kinds, &kind)
			}
		}
	}
	return kinds
}

func withValue(root *schema.Node, field, value string) *schema.Node {
	raw, _ := json.Marshal(value) // A string has an encoding.
	only := root.Child(field).With(func(p *schema.Props) { p.Enum = []v1.JSON{{Raw: raw}} })
	return root.WithChild(field, only).WithRequired(field)
}
