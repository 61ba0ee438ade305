package schema

import (
	"cmp"
	"sync"
)

// ObjectMetaType is the Go type of a resource's metadata.
var ObjectMetaType = TypeName{Package: "k8s.io/apimachinery/pkg/apis/meta/v1", Name: "ObjectMeta"}

// WithImplicitFields spells out the apiVersion, kind and metadata that the server gives every resource, also an
// embedded one. The result is for readers: a CRD may not describe the metadata at its root.
func WithImplicitFields(crds []*CRD) []*CRD {
	return MapRoots(Rewrite(crds, func(n *Node) *Node {
		if n.XEmbeddedResource {
			return n.WithImplicitFields()
		}
		return n
	}), (*Node).WithImplicitFields)
}

// WithImplicitFields is the function of that name for the schema of one resource.
func (n *Node) WithImplicitFields() *Node {
	described := func(jsonType, description string) *Node {
		n := New(Props{Type: jsonType})
		n.Description = description
		return n
	}
	implicit := described(Object, "").
		WithChild("apiVersion", described(String, "Group and version of the resource's schema.")).
		WithChild("kind", described(String, "Kind of the resource.")).
		WithChild("metadata", described(Object, ""))
	return withFieldsOf(implicit, n).EditAt(Path{"metadata"}, func(given *Node) *Node {
		full := given.WithObjectMeta().Copy()
		full.Origin = &Origin{Type: ObjectMetaType}
		full.Description = cmp.Or(given.Description, "Name, labels and other metadata of the resource.")
		return full
	})
}

// withFieldsOf returns n with the fields of complete that it lacks.
func withFieldsOf(complete, n *Node) *Node {
	for _, field := range complete.Fields {
		if n.Child(field.Name) == nil {
			n = n.WithChild(field.Name, field.Node)
		}
	}
	return n
}

// objectMeta is written out, not read from Go, so that it is the same for CRD files and for every release of
// apimachinery, and free of the rules that hold only for the metadata of a stored object.
var objectMeta = sync.OnceValue(newObjectMeta)

func newObjectMeta() *Node {
	scalar := func(jsonType, format string) *Node {
		return New(Props{Type: jsonType, Format: format})
	}
	container := func(jsonType string, elem *Node) *Node {
		return scalar(jsonType, "").WithChild(Each, elem)
	}
	type field struct {
		name string
		node *Node
		doc  string
	}
	object := func(fields ...field) *Node {
		n := scalar(Object, "")
		for _, f := range fields {
			child := f.node.Copy()
			child.Description = f.doc
			child.Origin = &Origin{Imported: true, Wire: child.Keywords}
			child.Hints.Added = true
			n = n.WithChild(f.name, child)
		}
		return n
	}
	text := scalar(String, "")
	flag := scalar(Boolean, "")
	count := scalar(Integer, "int64")
	time := New(Props{Type: String, Format: "date-time", Pattern: TimePattern, Nullable: true})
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
		field{"fieldsV1", Opened(scalar(Object, ""), nil), "The fields that the manager owns."},
		field{"manager", text, "Name of the manager."},
		field{"operation", text, "Apply or Update."},
		field{"subresource", text, "Subresource that the manager wrote through."},
		field{"time", time, "When the manager last changed its fields."},
	)
	return object(
		field{"annotations", container(Object, text), "Free-form notes for tools."},
		field{"creationTimestamp", time, "When the server created the object."},
		field{"deletionGracePeriodSeconds", count, "Seconds that the object has to end once deleted."},
		field{"deletionTimestamp", time, "When the server will remove the object."},
		field{"finalizers", container(Array, text), "Keys that must be removed before the object is deleted."},
		field{"generateName", text, "Prefix from which a unique name is made when name is unset."},
		field{"generation", count, "Counter that the server raises when the desired state changes."},
		field{"labels", container(Object, text), "Key-value pairs by which the object is selected."},
		field{"managedFields", container(Array, manager), "Which manager owns which fields."},
		field{"name", text, "Name of the object."},
		field{"namespace", text, "Namespace of the object."},
		field{"ownerReferences", container(Array, owner), "Objects whose deletion also deletes this one."},
		field{"resourceVersion", text, "Version of the stored object."},
		field{"selfLink", text, "Legacy link that the server no longer sets."},
		field{"uid", text, "Identifier that the server gave the object."},
	)
}

// WithObjectMeta returns n with each field of an ObjectMeta that it lacks.
func (n *Node) WithObjectMeta() *Node { return withFieldsOf(objectMeta(), n) }
