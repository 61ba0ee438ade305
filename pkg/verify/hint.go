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
	versions, _ := lookup(crd.Value, "spec", "versions").([]any)
	node := lookup(versions[version], "schema", "openAPIV3Schema")
	for _, step := range steps[:len(steps)-1] {
		if key, isKey := step.(string); !isKey {
			node = lookup(node, "items")
		} else if property := lookup(node, "properties", key); property != nil {
			node = property
		} else {
			node = lookup(node, "additionalProperties")
		}
	}
	// The keys of a map that stands where none belongs are refused before its type is.
	if want, _ := lookup(node, "type").(string); want != "" && want != "object" {
		return fmt.Sprintf("%s must be of type %s, not a map", yamldoc.Field(steps[:len(steps)-1]...), want)
	}
	known, _ := lookup(node, "properties").(map[string]any)
	return cmp.Or(diag.DidYouMean(fmt.Sprint(steps[len(steps)-1]), slices.Collect(maps.Keys(known))), "remove the field, or add it to the API")
}
