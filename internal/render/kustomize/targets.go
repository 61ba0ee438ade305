package kustomize

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// image is the target of a field that names a container image. Every other target is the kind of an object.
const image = "image"

const coreV1 = "k8s.io/api/core/v1"

// referenceTypes are Kubernetes' types whose name field names an object.
var referenceTypes = map[string]string{
	"ConfigMapEnvSource": "ConfigMap", "ConfigMapKeySelector": "ConfigMap", "ConfigMapProjection": "ConfigMap",
	"ConfigMapVolumeSource": "ConfigMap", "SecretEnvSource": "Secret", "SecretKeySelector": "Secret",
	"SecretProjection": "Secret", "SecretReference": "Secret",
}

// referenceFields are the fields of Kubernetes' types that name an object, by their Go name.
var referenceFields = map[string]string{
	"SecretName": "Secret", "SecretRef": "Secret", "NodePublishSecretRef": "Secret", "ImagePullSecrets": "Secret",
	"ClaimName": "PersistentVolumeClaim", "ServiceAccountName": "ServiceAccount",
	"DeprecatedServiceAccount": "ServiceAccount",
}

// targetsOf returns what a field names, as a patch or its Go type says. A field's name is no evidence: a secret may be
// in a vault, and kustomize would rename it along with a Secret that happens to share its name. Only an image goes by
// the field, since kustomize changes just the images that the user lists.
func targetsOf(holder string, field schema.Field) []string {
	value := field.Node.Core()
	switch {
	case field.Node.Hints.References != nil:
		return field.Node.Hints.References
	case value.Hints.References != nil:
		return value.Hints.References
	case value.Child("name") != nil && value.Child("name").Hints.References != nil:
		return nil // The name speaks for itself.
	case field.Owner.Package == coreV1 && referenceFields[field.GoName] != "":
		return []string{referenceFields[field.GoName]}
	case field.Name == "image" && (holder == "containers" || holder == "initContainers"):
		return nil // kustomize finds these at any depth by itself, and would add a tagSuffix twice.
	case value.Type == schema.String && (field.Name == "image" || field.Name == "reference" && holder == "image"):
		return []string{image}
	}
	for _, name := range slices.Concat([]schema.TypeName{value.Origin.Type}, value.Origin.Aliases,
		value.Origin.Embeds) {
		if name.Package == coreV1 && referenceTypes[name.Name] != "" {
			return []string{referenceTypes[name.Name]}
		}
	}
	return nil
}

// stepsToName returns where, below a field that names an object, kustomize must look. Given a whole reference, it
// minds the namespace.
func stepsToName(value *schema.Node) []string {
	if value.Child("name") == nil || value.Child("namespace") != nil && slices.Contains(value.Required, "name") {
		return nil
	}
	return []string{"name"}
}
