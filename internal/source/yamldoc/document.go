// Package yamldoc reads YAML and JSON files as kubectl reads them, and remembers where each value is written.
//
// That means YAML 1.1 (yes is true and 0644 is 420), anchors and merge keys, several documents or JSON objects in a
// file, Lists, and UTF-8 or UTF-16. A document that cannot be read becomes a finding, and the others still load.
package yamldoc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Document is one document of a file, or one item of a List.
type Document struct {
	File string
	// Value is made of map[string]any, []any, string, bool, int64, float64 and nil. Only [ReadSchemas] shares parts of
	// it.
	Value any

	root place
	// whole is set in an outline.
	whole func() (*Document, diag.List)
}

// place mirrors a value. For an entry of a map, it is the place of the key.
type place struct {
	key          string
	line, column int32
	children     []place
	// isOrigin says that the places below count from this one, which is their line 1 and column 1.
	isOrigin bool
}

// child returns the place of a key or an index, or nil.
func (p *place) child(step any) *place {
	switch step := step.(type) {
	case int:
		if step >= 0 && step < len(p.children) && p.children[step].key == "" {
			return &p.children[step]
		}
	case string:
		// Backwards, because the last of two equal keys wins.
		for i := len(p.children) - 1; i >= 0; i-- {
			if p.children[i].key == step {
				return &p.children[i]
			}
		}
	}
	return nil
}

// Position returns where the key or item at path is written, or else its nearest ancestor. Each step is a string key
// or an int index.
func (d *Document) Position(path ...any) diag.Position {
	at, origin := &d.root, place{}
	for _, step := range path {
		next := at.child(step)
		if next == nil {
			break
		}
		if at.isOrigin {
			origin.line += at.line - 1
			origin.column += at.column - 1
		}
		at = next
	}
	return diag.Position{File: d.File, Line: int(origin.line + at.line), Column: int(origin.column + at.column)}
}

// Text returns the string under a chain of keys, or "" if there is none.
func (d *Document) Text(keys ...string) string {
	text, _ := d.At(keys...).(string)
	return text
}

// Items returns the entries of the list under a chain of keys, without their positions.
func (d *Document) Items(keys ...string) []*Document {
	list, _ := d.At(keys...).([]any)
	items := make([]*Document, len(list))
	for i, item := range list {
		items[i] = &Document{File: d.File, Value: item}
	}
	return items
}

// At returns the value under a chain of keys, or nil.
func (d *Document) At(keys ...string) any { return Lookup(d.Value, keys...) }

// Lookup returns what lies under some keys of a JSON value, or nil.
func Lookup(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

// Steps returns the path, for Position, of as much of a field as the document has. The field is written as the API
// server writes it, where the dots in spec.items[0].labels.app.kubernetes.io/name are told apart only by the document.
func (d *Document) Steps(field string) []any {
	var path []any
	for value := d.Value; ; {
		field = strings.TrimPrefix(field, ".")
		switch parent := value.(type) {
		case []any:
			digits, rest, _ := strings.Cut(strings.TrimPrefix(field, "["), "]")
			index, err := strconv.Atoi(digits)
			if err != nil || index < 0 || index >= len(parent) {
				return path
			}
			path = append(path, index)
			value = parent[index]
			field = rest
		case map[string]any:
			key, rest, found := cutLongestKey(field, parent)
			if !found {
				return path
			}
			path = append(path, key)
			value = parent[key]
			field = rest
		default:
			return path
		}
	}
}

// cutLongestKey removes from the start of field the longest key of object, be it bare or in brackets.
func cutLongestKey(field string, object map[string]any) (key, rest string, found bool) {
	for candidate := range object {
		after, ok := strings.CutPrefix(field, "["+candidate+"]")
		if !ok {
			after, ok = strings.CutPrefix(field, candidate)
		}
		if ok && len(candidate) > len(key) && (after == "" || after[0] == '.' || after[0] == '[') {
			key = candidate
			rest = after
			found = true
		}
	}
	return key, rest, found
}

// Field writes a path as users do: spec.templates[0].name.
func Field(path ...any) string {
	var text strings.Builder
	for i, step := range path {
		switch _, isIndex := step.(int); {
		case isIndex:
			fmt.Fprintf(&text, "[%d]", step)
		case i > 0:
			fmt.Fprintf(&text, ".%s", step)
		default:
			fmt.Fprint(&text, step)
		}
	}
	return text.String()
}

// flatten returns the items of a List, at any depth, or else the document itself. An empty document gives none.
func (d *Document) flatten() []*Document {
	if d.Value == nil {
		return nil
	}
	object, _ := d.Value.(map[string]any)
	itemKind, namedAsList := strings.CutSuffix(d.Text("kind"), "List")
	value, hasItems := object["items"]
	items, isList := value.([]any)
	if !namedAsList || !hasItems || !isList && value != nil {
		return []*Document{d}
	}
	var documents []*Document
	places := d.root.child("items").children
	for i, value := range items {
		// The API server leaves the type out of the items of a typed list, such as a PodList.
		if item, ok := value.(map[string]any); ok && itemKind != "" && item["kind"] == nil &&
			item["apiVersion"] == nil {
			item["kind"] = itemKind
			item["apiVersion"] = object["apiVersion"]
		}
		documents = append(documents, (&Document{File: d.File, Value: value, root: places[i]}).flatten()...)
	}
	return documents
}

// Resource returns the group, version and kind that the document names.
func (d *Document) Resource() diag.Resource {
	group, version, hasGroup := strings.Cut(d.Text("apiVersion"), "/")
	if !hasGroup {
		group, version = "", group
	}
	return diag.Resource{Group: group, Kind: d.Text("kind"), Version: version}
}
