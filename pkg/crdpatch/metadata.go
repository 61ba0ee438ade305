package crdpatch

import (
	"cmp"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

var objectMetaType = schema.TypeName{Package: "k8s.io/apimachinery/pkg/apis/meta/v1", Name: "ObjectMeta"}

// controllerGenMetadata is what controller-gen keeps of an ObjectMeta when it is told to keep it.
var controllerGenMetadata = []string{"annotations", "finalizers", "labels", "name", "namespace"}

// keepMetadata gives every nested ObjectMeta all its fields. The server owns the one at the root.
func keepMetadata(crds []*schema.CRD) []*schema.CRD {
	complete := objectMeta()
	rewriter := schema.NewRewriter(func(n *schema.Node) *schema.Node {
		return n.MapChildren(func(step string, child *schema.Node) *schema.Node {
			if !isObjectMeta(step, child) {
				return child
			}
			return withFieldsOf(complete, child)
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

// withFieldsOf returns n with the fields of complete that it lacks.
func withFieldsOf(complete, n *schema.Node) *schema.Node {
	for _, field := range complete.Fields {
		if n.Child(field.Name) == nil {
			n = n.WithChild(field.Name, field.Node)
		}
	}
	return n
}

// WithImplicitFields spells out the apiVersion, kind and metadata that the server gives every resource, also an
// embedded one. The result is for readers: a CRD may not describe the metadata at its root.
func WithImplicitFields(crds []*schema.CRD) []*schema.CRD {
	return schema.MapRoots(schema.Rewrite(crds, func(n *schema.Node) *schema.Node {
		if n.XEmbeddedResource {
			return withImplicitFields(n)
		}
		return n
	}), withImplicitFields)
}

func withImplicitFields(n *schema.Node) *schema.Node {
	described := func(jsonType, description string) *schema.Node {
		n := schema.New(schema.Props{Type: jsonType})
		n.Description = description
		return n
	}
	implicit := described(schema.Object, "").
		WithChild("apiVersion", described(schema.String, "Group and version of the resource's schema.")).
		WithChild("kind", described(schema.String, "Kind of the resource.")).
		WithChild("metadata", described(schema.Object, ""))
	return withFieldsOf(implicit, n).EditAt(schema.Path{"metadata"}, func(given *schema.Node) *schema.Node {
		full := withFieldsOf(objectMeta(), given).Copy()
		full.Origin = &schema.Origin{Type: objectMetaType}
		full.Description = cmp.Or(given.Description, "Name, labels and other metadata of the resource.")
		return full
	})
}

// isObjectMeta goes by the Go type where there is one, and else by the two shapes that controller-gen gives it.
func isObjectMeta(step string, n *schema.Node) bool {
	if n.Type != schema.Object || n.KeepsUnknown() || n.Elem != nil || n.AdditionalProperties != nil {
		return false
	}
	if n.Origin.File != "" {
		return n.Origin.Type == objectMetaType || slices.Contains(n.Origin.Aliases, objectMetaType) || slices.Contains(n.Origin.Embeds, objectMetaType)
	}
	return step == "metadata" && len(n.Fields) == 0 || slices.Equal(n.FieldNames(), controllerGenMetadata)
}

// objectMeta is written out, not read from Go, so that it is the same for CRD files and for every release of
// apimachinery, and free of the rules that hold only for the metadata of a stored object.
var objectMeta = sync.OnceValue(newObjectMeta)

func newObjectMeta() *schema.Node {
	scalar := func(jsonType, format string) *schema.Node {
		return schema.New(schema.Props{Type: jsonType, Format: format})
	}
	container := func(jsonType string, elem *schema.Node) *schema.Node {
		return scalar(jsonType, "").WithChild(schema.Each, elem)
	}
	type field struct {
		name string
		node *schema.Node
		doc  string
	}
	object := func(fields ...field) *schema.Node {
		n := scalar(schema.Object, "")
		for _, f := range fields {
			child := f.node.Copy()
			child.Description, child.Origin = f.doc, &schema.Origin{Imported: true, Wire: child.Keywords}
			child.Hints.Added = true
			n = n.WithChild(f.name, child)
		}
		return n
	}
	text, flag, count := scalar(schema.String, ""), scalar(schema.Boolean, ""), scalar(schema.Integer, "int64")
	time := schema.New(schema.Props{Type: schema.String, Format: "date-time", Pattern: schema.TimePattern, Nullable: true})
	owner := object(
		field{"apiVersion", text, "API version of the owner."},
		field{"blockOwnerDeletion", flag, "Whether foreground deletion of the owner waits for this object."},
		field{"controller", flag, "Whether the owner is the managing controller."},
		field{"kind", text, "Kind of the owner."},
		field{"name", text, "Name of the owner."},
		field{"uid", text, "UID of the owner."},
	)
	manager := object(
		field{"apiVersion", text, "API version that the field set refers to."},
		field{"fieldsType", text, "Format of the field set."},
		field{"fieldsV1", schema.Opened(scalar(schema.Object, ""), nil), "The fields that the manager owns."},
		field{"manager", text, "Name of the manager."},
		field{"operation", text, "Apply or Update."},
		field{"subresource", text, "Subresource that the manager wrote through."},
		field{"time", time, "When the manager last changed its fields."},
	)
	return object(
		field{"annotations", container(schema.Object, text), "Free-form notes for tools."},
		field{"creationTimestamp", time, "When the server created the object."},
		field{"deletionGracePeriodSeconds", count, "Seconds that the object has to end once deleted."},
		field{"deletionTimestamp", time, "When the server will remove the object."},
		field{"finalizers", container(schema.Array, text), "Keys that must be removed before the object is deleted."},
		field{"generateName", text, "Prefix from which a unique name is made when name is unset."},
		field{"generation", count, "Counter that the server raises when the desired state changes."},
		field{"labels", container(schema.Object, text), "Key-value pairs by which the object is selected."},
		field{"managedFields", container(schema.Array, manager), "Which manager owns which fields."},
		field{"name", text, "Name of the object."},
		field{"namespace", text, "Namespace of the object."},
		field{"ownerReferences", container(schema.Array, owner), "Objects whose deletion also deletes this one."},
		field{"resourceVersion", text, "Version of the stored object."},
		field{"selfLink", text, "Legacy link that the server no longer sets."},
		field{"uid", text, "Identifier that the server gave the object."},
	)
}
