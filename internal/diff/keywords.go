package diff

import (
	"maps"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// understood lists the keywords that this package compares, and those that are only documentation. A keyword that a
// newer library adds is not in it, and so needs review.
var understood = []string{
	"type", "x-kubernetes-int-or-string", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource",
	"required", "nullable", "default", "enum", "format", "pattern", "minLength", "maxLength",
	"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "minProperties",
	"maxProperties",
	"allOf", "anyOf", "oneOf", "not", "x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type",
	"x-kubernetes-validations",
	"title", "example", "externalDocs",
}

// unknownKeywordsOf returns a node's other keywords with their values.
func unknownKeywordsOf(n *schema.Node) map[string]string {
	values := map[string]string{}
	for _, entry := range n.Entries() {
		if !slices.Contains(understood, entry.Key) {
			values[entry.Key] = string(entry.Value)
		}
	}
	return values
}

func findUnknownKeyword(n *schema.Node, find func(*schema.Node) string) string {
	for _, keyword := range slices.Sorted(maps.Keys(unknownKeywordsOf(n))) {
		// As true or false it concerns only the fields of its own node, which no old object has.
		if keyword != "additionalProperties" {
			return keyword
		}
	}
	for _, child := range n.Children() {
		if keyword := find(child); keyword != "" {
			return keyword
		}
	}
	return ""
}

func unknownKeyword(field schema.Path, keyword, cause string) edit {
	return edit{
		level: Review, rule: UnknownKeyword, field: field, keyword: keyword,
		effect: "the effect on " + thePath + " is unknown", cause: cause,
	}
}

func (d *differ) unknownKeywords(p *pair) {
	before := unknownKeywordsOf(p.before)
	after := unknownKeywordsOf(p.after)
	for _, keyword := range keysOf(before, after) {
		if before[keyword] != after[keyword] {
			p.add(unknownKeyword(nil, keyword, transition(text(keyword), before[keyword], after[keyword])))
		} else if !slices.Equal(p.before.FieldNames(), p.after.FieldNames()) ||
			p.before.KeepsUnknown() != p.after.KeepsUnknown() {
			p.add(unknownKeyword(nil, keyword, text(keyword)+" now applies to other fields"))
		}
	}
}

// keysOf returns the keys of both maps, sorted.
func keysOf[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
