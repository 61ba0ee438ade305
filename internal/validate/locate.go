package validate

import (
	"reflect"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// builtFrom is what kustomize made an object of.
type builtFrom struct {
	kustomization string
	// origin is the file that has the object, or "". read are all the files of the build.
	origin  string
	read    *[]string
	sources sourceFiles
}

// sourceFiles holds the documents of the files that a finding has led to.
type sourceFiles map[string][]*yamldoc.Document

// find returns the document in a file that an object may come from, or nil. kustomize may have added to its name.
func (s sourceFiles) find(file string, object *yamldoc.Document) *yamldoc.Document {
	if _, known := s[file]; !known && yamldoc.HasExtension(file) {
		s[file], _ = yamldoc.ReadFile(file, nil) // kustomize has read it.
	}
	var best *yamldoc.Document
	score := func(d *yamldoc.Document) int {
		points := 2 * len(d.Text("metadata", "name"))
		if d.Text("metadata", "namespace") == object.Text("metadata", "namespace") {
			points++
		}
		return points
	}
	for _, d := range s[file] {
		isAlike := d.Text("kind") == object.Text("kind") &&
			strings.Contains(object.Text("metadata", "name"), d.Text("metadata", "name"))
		if isAlike && (best == nil || score(d) > score(best)) {
			best = d
		}
	}
	return best
}

// source returns the document that an object started as, or nil. b may be nil.
func (b *builtFrom) source(object *yamldoc.Document) *yamldoc.Document {
	if b == nil {
		return nil
	}
	return b.sources.find(b.origin, object)
}

// locate returns the line that gave an object a field, in its source or in a patch. If none can be told, it is the
// kustomization.
func (b *builtFrom) locate(object *yamldoc.Document, field string) diag.Position {
	steps := object.Steps(field)
	source := b.source(object)
	candidates := []*yamldoc.Document{source}
	for _, file := range slices.Backward(*b.read) {
		if file != b.origin && !bundle.IsKustomization(file) {
			candidates = append(candidates, b.sources.find(file, object))
		}
	}
	for _, d := range candidates {
		if d == nil {
			continue
		}
		if own, found := sameField(object.Value, d.Value, steps); found {
			return d.Position(own...)
		}
	}
	return diag.Position{File: b.kustomization}
}

// sameField follows the steps into a built value, and returns those to the same field of a written one. A scalar must
// have the same value in both.
func sameField(built, written any, steps []any) (own []any, found bool) {
	for _, step := range steps {
		built = valueAt(built, []any{step})
		switch holder := written.(type) {
		case map[string]any:
			key, _ := step.(string)
			if _, has := holder[key]; !has {
				return nil, false
			}
		case []any:
			index, isIndex := step.(int)
			// A patch merges by name, and may change the order.
			if name, ok := yamldoc.Lookup(built, "name").(string); ok {
				index = slices.IndexFunc(holder, func(item any) bool {
					return yamldoc.Lookup(item, "name") == any(name)
				})
			}
			if !isIndex || index < 0 || index >= len(holder) {
				return nil, false
			}
			step = index
		default:
			return nil, false
		}
		written = valueAt(written, []any{step})
		own = append(own, step)
	}
	switch built.(type) {
	case map[string]any, []any:
		return own, reflect.TypeOf(built) == reflect.TypeOf(written)
	}
	return own, reflect.DeepEqual(built, written)
}
