package validate

import (
	"maps"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

// This file has what the tools around a cluster keep in, or beside, its objects.

// fluxGroup has the Kustomization that can fill in ${variables}.
const fluxGroup = "kustomize.toolkit.fluxcd.io"

// isForTools reports whether a document is never sent to a server: kustomize's own, or a kubeconfig.
func isForTools(d *yamldoc.Document) bool {
	local := d.Text("metadata", "annotations", konfig.IgnoredByKustomizeAnnotation)
	apiVersion := d.Text("apiVersion")
	return d.Resource().Group == "kustomize.config.k8s.io" || apiVersion == konfig.BuiltinPluginApiVersion ||
		local != "" && local != "false" || apiVersion == "v1" && d.Text("kind") == "Config"
}

// withoutSOPS returns a document without the key that SOPS takes away as it decrypts.
func withoutSOPS(d *yamldoc.Document) *yamldoc.Document {
	if d.At("sops", "mac") == nil {
		return d
	}
	decrypted := *d
	object := maps.Clone(d.Value.(map[string]any))
	delete(object, "sops")
	decrypted.Value = object
	return &decrypted
}

func isEncrypted(text string) bool { return strings.HasPrefix(text, "ENC[AES256_GCM,") }

// valueAt returns the value at some keys and indexes that it has.
func valueAt(value any, steps []any) any {
	for _, step := range steps {
		if index, ok := step.(int); ok {
			value = value.([]any)[index]
		} else {
			value = yamldoc.Lookup(value, step.(string))
		}
	}
	return value
}
