// Package explain describes an API for people: one field in a terminal, or every type as Markdown.
package explain

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/render/catalog"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Fact is one constraint or default. Value is JSON or CEL, and may be empty.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	// Note is a rule's message.
	Note string `json:"note,omitempty"`
}

// factNames words the keywords that have a value.
var factNames = map[string]string{
	"default": "default", "enum": "one of", "example": "example", "pattern": "pattern", "multipleOf": "multiple of",
	"minimum": "minimum", "maximum": "maximum", "minLength": "minimum length", "maxLength": "maximum length",
	"minItems": "minimum items", "maxItems": "maximum items", "minProperties": "minimum entries",
	"maxProperties": "maximum entries",
	"allOf":         "matches all of", "anyOf": "matches any of", "oneOf": "matches one of", "not": "does not match",
	"x-kubernetes-list-map-keys": "unique by",
}

// eachPrefix starts a fact about the elements of a list or map.
const eachPrefix = "each: "

// detail says which facts to list.
type detail int8

const (
	allFacts detail = iota
	// writtenFacts leaves out what follows from the Go type, such as the range of an int32.
	writtenFacts
)

// factsOf returns what n says of its value, and of the elements inside it.
func factsOf(n *schema.Node, listed detail) []Fact {
	var facts []Fact
	for prefix, core := "", catalog.Inside(n); ; prefix, n = prefix+eachPrefix, n.Elem {
		for _, fact := range ownFacts(n, listed) {
			fact.Name = prefix + fact.Name
			facts = append(facts, fact)
		}
		if n == core {
			return facts
		}
	}
}

func ownFacts(n *schema.Node, listed detail) []Fact {
	var facts []Fact
	for _, entry := range n.Entries() {
		name := factNames[entry.Key]
		isWire := listed == writtenFacts && n.Origin.Wire != nil &&
			slices.ContainsFunc(n.Origin.Wire.Entries(), func(wire schema.Entry) bool {
				return wire.Key == entry.Key && string(wire.Value) == string(entry.Value)
			})
		if name == "" || isWire || entry.Key == "anyOf" && n.XIntOrString {
			continue
		}
		fact := Fact{Name: name, Value: readable(entry.Value)}
		switch {
		case entry.Key == "pattern":
			fact.Value = n.Pattern
		case entry.Key == "minimum" && n.ExclusiveMinimum:
			fact.Name = "above"
		case entry.Key == "maximum" && n.ExclusiveMaximum:
			fact.Name = "below"
		}
		facts = append(facts, fact)
	}
	for _, flag := range []struct {
		set  bool
		name string
	}{
		{n.ListType() == "set", "no repeated items"},
		{n.Nullable && n.Type != "", "may be null"},
		{n.XEmbeddedResource, "a whole Kubernetes object"},
		{n.KeepsUnknown() && n.Type != "", "other fields are kept"},
	} {
		if flag.set {
			facts = append(facts, Fact{Name: flag.name})
		}
	}
	for _, rule := range n.XValidations {
		facts = append(facts, Fact{"rule", strings.Join(strings.Fields(rule.Rule), " "), rule.Message})
	}
	return facts
}

// readable undoes the escapes that encoding/json makes for HTML.
func readable(raw json.RawMessage) string {
	return strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(raw))
}

// typeOf names n's type. name returns that of a type that has one, or "".
func typeOf(n *schema.Node, name func(*schema.Node) string) string {
	switch named := name(n); {
	case named != "":
		return named
	case n.Elem != nil && n.Type == schema.Array:
		return "list of " + typeOf(n.Elem, name)
	case n.Elem != nil:
		return "map of " + typeOf(n.Elem, name)
	}
	return scalarType(n)
}

// scalarType also names a Go type that stands for a pattern, such as Duration.
func scalarType(n *schema.Node) string {
	name := cmp.Or(n.Type, "any")
	detail := n.Format
	if n.XIntOrString {
		name = "integer or string"
	}
	if n.Origin.Wire != nil && n.Origin.Wire.Pattern != "" {
		detail = cmp.Or(catalog.GoName(n), "encoded")
	}
	if detail != "" {
		name += " (" + detail + ")"
	}
	return name
}

// descriptionOf returns the text of a field or, failing that, of what it holds.
func descriptionOf(n *schema.Node) string { return cmp.Or(n.Documentation(), n.Core().Description) }
