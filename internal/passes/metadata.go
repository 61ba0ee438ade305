package passes

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// controllerGenMetadata is what controller-gen keeps of an ObjectMeta when it is told to keep it.
var controllerGenMetadata = []string{"annotations", "finalizers", "labels", "name", "namespace"}

// NestedMetadata is a repair.
var NestedMetadata = Pass{
	Name: "nested-metadata",
	Doc:  "Gives nested metadata every field of ObjectMeta, such as generateName.",
	Run:  keepMetadata,
}

// keepMetadata gives every nested ObjectMeta all its fields. The server owns the one at the root.
func keepMetadata(crds []*schema.CRD, _ Report) []*schema.CRD {
	rewriter := schema.NewRewriter(func(n *schema.Node) *schema.Node {
		return n.MapChildren(func(step string, child *schema.Node) *schema.Node {
			if !isObjectMeta(step, child) {
				return child
			}
			return child.WithObjectMeta()
		})
	})
	return schema.MapRoots(crds, func(root *schema.Node) *schema.Node {
		return rewriter.Rewrite(root).MapChildren(func(step string, child *schema.Node) *schema.Node {
			if step == "metadata" {
				return root.Child(step)
			}
			return child
		})
	})
}

// isObjectMeta goes by the Go type where there is one, and else by the two shapes that controller-gen gives it.
func isObjectMeta(step string, n *schema.Node) bool {
	if n.Type != schema.Object || n.KeepsUnknown() || n.Elem != nil || n.AdditionalProperties != nil {
		return false
	}
	if n.Origin.File != "" {
		return n.Origin.Is(schema.ObjectMetaType)
	}
	return step == "metadata" && len(n.Fields) == 0 || slices.Equal(n.FieldNames(), controllerGenMetadata)
}
