package builtin

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// walk compares a document with a Go type. Unlike a decoder, it goes on after a mistake, and knows its line.
type walk struct {
	document *yamldoc.Document
	findings diag.List
}

func (w *walk) fail(steps []any, code, format string, args ...any) *diag.Finding {
	field := yamldoc.Field(steps...)
	w.findings = append(w.findings,
		diag.Errorf(w.document.Position(steps...), code, format, append([]any{field}, args...)...).WithPath(field))
	return &w.findings[len(w.findings)-1]
}

func (w *walk) value(value any, t reflect.Type, steps []any) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil {
		return
	}
	about := describe(t)
	object, isObject := value.(map[string]any)
	list, isList := value.([]any)
	switch {
	case about.decodesItself:
		// The value is JSON, and the decoder's error would quote it.
		text, _ := json.Marshal(value)
		if json.Unmarshal(text, reflect.New(t).Interface()) != nil {
			w.fail(steps, "invalid-value", "%s: must be %s", cmp.Or(wanted[t.Name()], "a valid "+t.Name()))
		}
	case isObject && t.Kind() == reflect.Struct:
		w.fields(object, about, steps)
	case isObject && t.Kind() == reflect.Map:
		for key, entry := range object {
			w.value(entry, t.Elem(), append(steps, key))
		}
	case isList && about.jsonType == "array":
		for i, item := range list {
			w.value(item, t.Elem(), append(steps, i))
		}
	default:
		w.scalar(value, t, about.jsonType, steps)
	}
}

var wanted = map[string]string{
	"Quantity":    "a quantity, such as 100m or 1Gi",
	"IntOrString": "a string or a 32-bit integer",
	"Time":        "a time, such as 2026-01-02T03:04:05Z",
}

func (w *walk) fields(object map[string]any, about *description, steps []any) {
	for key, value := range object {
		if t := about.fields[key]; t != nil {
			w.value(value, t, append(steps, key))
			continue
		}
		f := w.fail(append(steps, key), "unknown-field", "unknown field %s")
		if guess := diag.DidYouMean(key, slices.Collect(maps.Keys(about.fields))); guess != "" {
			f.Message += ": " + guess
		}
	}
}

func (w *walk) scalar(value any, t reflect.Type, want string, steps []any) {
	got := describe(reflect.TypeOf(value)).jsonType
	if number, ok := value.(float64); ok && number == math.Trunc(number) && math.Abs(number) < math.MaxInt64 {
		value = int64(number) // kubectl sends 1.0 as 1.
		got = "integer"
	}
	switch {
	case got != want && (want != "number" || got != "integer"):
		f := w.fail(steps, "wrong-type", "%s: must be of type %s: %q", want, got)
		if want == "string" && got != "object" && got != "array" {
			f.Hint = servererr.QuoteHint
		}
	case want == "integer" && t.Kind() == reflect.Int32 && t.OverflowInt(value.(int64)):
		w.fail(steps, "invalid-value", "%s: must fit in 32 bits")
	case t.Kind() == reflect.Slice:
		if _, err := base64.StdEncoding.DecodeString(value.(string)); err != nil {
			w.fail(steps, "invalid-value", "%s: must be base64")
		}
	}
}

// description is how a Go type reads JSON.
type description struct {
	jsonType      string
	decodesItself bool
	fields        map[string]reflect.Type
}

// descriptions has a *description for each reflect.Type.
var descriptions sync.Map

func describe(t reflect.Type) *description {
	if known, ok := descriptions.Load(t); ok {
		return known.(*description)
	}
	about := &description{
		jsonType: "integer", decodesItself: reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()),
	}
	switch t.Kind() {
	case reflect.Struct:
		about.jsonType = "object"
		about.fields = fieldsOf(t)
	case reflect.Map:
		about.jsonType = "object"
	case reflect.Slice:
		about.jsonType = "array"
		if t.Elem().Kind() == reflect.Uint8 {
			about.jsonType = "string"
		}
	case reflect.String:
		about.jsonType = "string"
	case reflect.Bool:
		about.jsonType = "boolean"
	case reflect.Float32, reflect.Float64:
		about.jsonType = "number"
	default:
	}
	descriptions.Store(t, about)
	return about
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			maps.Copy(fields, fieldsOf(field.Type))
		case name != "-" && field.IsExported():
			fields[cmp.Or(name, field.Name)] = field.Type
		}
	}
	return fields
}
