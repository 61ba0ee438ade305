package verify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// unknownFieldHint says what a version of crd expects in place of the unknown field at the end of steps.
func unknownFieldHint(crd *yamldoc.Document, version int, steps []any) string {
	if len(steps) == 0 {
		return ""
	}
	node, _ := schemaAt(crd, version, steps[:len(steps)-1])
	// The keys of a map that stands where none belongs are refused before its type is.
	if want, _ := lookup(node, "type").(string); want != "" && want != "object" {
		return fmt.Sprintf("%s must be of type %s, not a map", yamldoc.Field(steps[:len(steps)-1]...), want)
	}
	known, _ := lookup(node, "properties").(map[string]any)
	return cmp.Or(diag.DidYouMean(fmt.Sprint(steps[len(steps)-1]), slices.Collect(maps.Keys(known))), "remove the field, or add it to the API")
}

// schemaAt returns the schema that a version of crd has for the value at steps, or nil, and its path in crd.
func schemaAt(crd *yamldoc.Document, version int, steps []any) (node any, path []any) {
	versions, _ := lookup(crd.Value, "spec", "versions").([]any)
	node, path = versions[version], []any{"spec", "versions", version}
	descend := func(keys ...string) {
		node = lookup(node, keys...)
		for _, key := range keys {
			path = append(path, key)
		}
	}
	descend("schema", "openAPIV3Schema")
	for _, step := range steps {
		if key, isKey := step.(string); !isKey {
			descend("items")
		} else if lookup(node, "properties", key) != nil {
			descend("properties", key)
		} else {
			descend("additionalProperties")
		}
	}
	return node, path
}
