package config

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// shapeCheck compares a document with the json tags and types of a struct. Unlike encoding/json it minds the case of
// keys, knows positions, and goes on after a mistake.
type shapeCheck struct {
	document *yamldoc.Document
	findings diag.List
}

// of returns the part of the document that target can hold, and reports the rest.
func (s *shapeCheck) of(target any) any {
	return s.value(s.document.Value, reflect.TypeOf(target), nil)
}

func (s *shapeCheck) value(value any, t reflect.Type, path []any) any {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	path = slices.Clip(path)
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case t == reflect.TypeFor[json.RawMessage](), t.Kind() == reflect.Interface:
		return value
	case t == reflect.TypeFor[[]byte]():
		t = reflect.TypeFor[string]()
	case isObject && t.Kind() == reflect.Struct:
		return s.fields(object, t, path)
	case isObject && t.Kind() == reflect.Map:
		valid := map[string]any{}
		for key, entry := range object {
			valid[key] = nil
			if kind := t.Elem().Kind(); entry != nil || kind != reflect.Struct && kind != reflect.Pointer {
				valid[key] = s.value(entry, t.Elem(), append(path, key))
			}
		}
		return valid
	case isList && t.Kind() == reflect.Slice:
		valid := make([]any, len(list))
		for i, item := range list {
			valid[i] = s.value(item, t.Elem(), append(path, i))
		}
		return valid
	}

	want, got := describe(t), "empty"
	if value != nil {
		got = describe(reflect.TypeOf(value))
	}
	if want == got || want == aNumber && got == aWholeNumber {
		return value
	}
	finding := mistake(s.document, path, "must be %s, not %s", want, got)
	switch {
	case t.Kind() == reflect.String && value != nil && !isObject && !isList:
		finding.Hint = fmt.Sprintf("put the value in quotes: without them YAML reads it as %v", value)
	case t.Kind() == reflect.Slice:
		finding.Hint = `put the value in [brackets], or start each item with "- "`
	}
	s.findings = append(s.findings, finding)
	return nil
}

func (s *shapeCheck) fields(object map[string]any, t reflect.Type, path []any) any {
	types := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			types[name] = field.Type
		}
	}
	valid := map[string]any{}
	for key, value := range object {
		at := append(slices.Clip(path), key)
		if fieldType, known := types[key]; !known {
			keys := slices.Sorted(maps.Keys(types))
			s.findings = append(s.findings, diag.Errorf(s.document.Position(at...), Code, "unknown key %q", key).
				WithPath(yamldoc.Field(at...)).
				WithHint(cmp.Or(diag.DidYouMean(key, keys), "the keys here are "+strings.Join(keys, ", "))))
		} else if value != nil { // A key is left empty when its entries are commented out.
			valid[key] = s.value(value, fieldType, at)
		}
	}
	return valid
}

const aNumber, aWholeNumber = "a decimal number", "a whole number"

// describe names a Go type as the author of a YAML file knows it.
func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a map"
	case reflect.Float32, reflect.Float64:
		return aNumber
	default:
		return aWholeNumber
	}
}

// mistake returns a finding whose message goes on from the name of the key at path.
func mistake(document *yamldoc.Document, path []any, format string, args ...any) diag.Finding {
	field := yamldoc.Field(path...)
	return diag.Errorf(document.Position(path...), Code, "%s %s", cmp.Or(field, "the configuration"),
		fmt.Sprintf(format, args...)).
		WithPath(field)
}
