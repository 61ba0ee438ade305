package component

import (
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// image is the target of a field that names a container image. Every other target is the kind of an object.
const image = "image"

var referredKinds = []string{"ConfigMap", "PersistentVolumeClaim", "Secret", "ServiceAccount"}

// targetOf returns what the field called name of object refers to, or "". holder is the field that holds object. It
// goes by the names that Kubernetes APIs share, so that it needs no Go types. A wrong guess does little harm: kustomize
// rewrites only a value that is the name of an image or object that it has renamed.
func targetOf(holder string, object *schema.Node, name string) string {
	field := object.Child(name)
	switch {
	case name == "name" && field.Type == schema.String && !namesNamespace(object):
		return kindNamedBy(holder, object)
	case namesNamespace(field.Core()):
		// Given the whole reference, kustomize minds its namespace.
		return kindNamedBy(name, field.Core())
	case field.Core().Type != schema.String:
		return ""
	case name == "image" && (holder == "containers" || holder == "initContainers"):
		// kustomize finds these at any depth by itself, and would add a tagSuffix twice.
		return ""
	case name == "image", name == "reference" && holder == "image":
		return image
	case name == "claimName" && holder == "persistentVolumeClaim":
		return "PersistentVolumeClaim"
	}
	lower := strings.ToLower(name)
	for _, kind := range referredKinds {
		// A field called secret may hold the secret itself.
		if suffix := strings.ToLower(kind); strings.HasSuffix(lower, suffix+"name") || strings.HasSuffix(lower, suffix) && kind != "Secret" {
			return kind
		}
	}
	return ""
}

func namesNamespace(reference *schema.Node) bool {
	return reference.Child("namespace") != nil && slices.Contains(reference.Required, "name")
}

// kindNamedBy returns the kind of object that a reference with a name field names, or "".
func kindNamedBy(holder string, reference *schema.Node) string {
	clues := []string{holder}
	if reference.Origin.Type.Package == "k8s.io/api/core/v1" {
		clues = []string{reference.Origin.Type.Name, holder}
	} else if key := reference.Child("key"); key != nil && slices.Equal(reference.FieldNames(), []string{"key", "name", "optional"}) {
		// In a CRD file, only this text tells Kubernetes' two key selectors apart.
		clues = append(clues, key.Description)
	}
	for _, clue := range clues {
		for _, kind := range []string{"ConfigMap", "Secret"} {
			if strings.Contains(strings.ToLower(clue), strings.ToLower(kind)) {
				return kind
			}
		}
	}
	return ""
}
