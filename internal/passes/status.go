package passes

import (
	"slices"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// NilInStatus is a repair.
var NilInStatus = Pass{
	Name: "nil-in-status",
	Doc:  "Lets a controller write a nil slice, map or pointer under status.",
	Run:  acceptNilInStatus,
}

// acceptNilInStatus lets a controller write the null that Go makes of a nil without omitempty. The server drops such
// a field, so it must not be required. Nor does +enum hold there: a newer controller may write a newer value.
func acceptNilInStatus(crds []*schema.CRD, _ Report) []*schema.CRD {
	keys := map[*schema.Node][]string{}
	acceptNilItems := patches.NilItemsAcceptor()
	rewriter := schema.NewRewriter(func(n *schema.Node) *schema.Node {
		var nilable []string
		for _, field := range n.Fields {
			if field.Implied && field.Node.Origin.Nilable && !field.Node.Nullable &&
				!slices.Contains(keys[n], field.Name) {
				nilable = append(nilable, field.Name)
			}
		}
		if nilable != nil {
			n = n.WithOptional(nilable...)
		}
		n = withoutAdvisoryEnum(n)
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
