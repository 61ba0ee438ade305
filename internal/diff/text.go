package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// text returns a value as compact JSON with sorted keys, in which equal values are equal strings.
func text(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// parse returns a default or an enum value as the server holds it. A nil one is null.
func parse(raw *v1.JSON) any {
	var value any
	if raw == nil || utiljson.Unmarshal(raw.Raw, &value) != nil {
		return nil
	}
	return value
}

func enumValues(enum []v1.JSON) []any {
	values := make([]any, len(enum))
	for i := range enum {
		values[i] = parse(&enum[i])
	}
	return values
}

// sortedTexts returns the distinct values as text.
func sortedTexts[T any](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = text(value)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// minus returns the entries of a that b lacks.
func minus[T comparable](a, b []T) []T {
	drop := make(map[T]bool, len(b))
	for _, entry := range b {
		drop[entry] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(entry T) bool { return drop[entry] })
}

// transition words a change of one setting, which is "" where it is not set.
func transition(name, before, after string) string {
	switch {
	case before == "":
		return name + " " + after + " is new"
	case after == "":
		return name + " " + before + " is gone"
	}
	return name + " is now " + after + " (was " + before + ")"
}

// quoted is text for a string that may not be set.
func quoted(s string) string {
	if s == "" {
		return ""
	}
	return text(s)
}

// number is text for a number that may not be set.
func number[N int64 | float64](n *N) string {
	if n == nil {
		return ""
	}
	return text(*n)
}

// showValue returns "path: value", or a description where the value is long or is a whole resource.
func showValue(path string, value any) string {
	const longest = 160
	object, _ := value.(map[string]any)
	if path == "" {
		object = maps.Clone(object)
		delete(object, "apiVersion")
		delete(object, "kind")
		return diag.Clip(text(object), longest)
	}
	written := text(value)
	if len(written) > longest {
		switch value := value.(type) {
		case string:
			return diag.Plural(len([]rune(value)), "character") + " in " + path
		case []any:
			return diag.Plural(len(value), "item") + " such as " + diag.Clip(text(value[0]), longest) + " in " + path
		}
	}
	return path + ": " + diag.Clip(written, longest)
}
