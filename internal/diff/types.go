package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// typesOf returns the JSON types that a node admits, where a number is one with a fraction.
func typesOf(n *schema.Node) []string {
	switch {
	case n.XIntOrString:
		return []string{schema.String, schema.Integer}
	case n.Type == schema.Number:
		return []string{schema.Integer, schema.Number}
	case n.Type == "":
		return []string{schema.String, schema.Integer, schema.Number, schema.Boolean, schema.Object, schema.Array}
	}
	return []string{n.Type}
}

func admitsType(n *schema.Node, name string) bool { return slices.Contains(typesOf(n), name) }

// shareType reports whether both sides admit a type.
func (p *pair) shareType(name string) bool {
	return admitsType(p.before, name) && admitsType(p.after, name)
}

const anyType = "any"

func typeName(n *schema.Node) string {
	if n.XIntOrString {
		return "int-or-string"
	}
	return cmp.Or(n.Type, anyType)
}

// types compares the JSON types, and reports whether the other keywords are still worth comparing.
func (d *differ) types(p *pair) bool {
	before := typeName(p.before)
	after := typeName(p.after)
	if before == after {
		return true
	}
	cause := transition("the type", before, after)
	lost := minus(typesOf(p.before), typesOf(p.after))
	if len(lost) == 0 {
		level := Safe
		if after == anyType && before != schema.String && enforcedFormat(p.after) != "" {
			level = Review
			cause += ", and without a type the format asks for a string"
		}
		p.inputChanged = true
		p.add(refusal(level, TypeChanged, "type", cause, nil))
		return true
	}
	e := refusal(Breaking, TypeChanged, "type", cause, func(context.Context) []any {
		var values []any
		for _, name := range lost {
			values = append(values, d.sampleAs(name, p.before, 0), d.sampleAs(name, p.before, 1))
		}
		return values
	})
	if before == anyType {
		e.rule = SubtreeClosed
		e.cause = "it was free-form, and its type is now " + after
		if len(p.after.Core().Fields) > 0 && !p.after.Core().KeepsUnknown() {
			e.cause += ", whose undeclared fields will be pruned"
		}
	}
	p.add(e)
	return before != anyType && len(lost) < len(typesOf(p.before))
}

// embedding reports whether the other keywords are still worth comparing.
func (d *differ) embedding(p *pair) bool {
	switch {
	case p.before.XEmbeddedResource == p.after.XEmbeddedResource:
	case p.after.XEmbeddedResource:
		p.add(refusal(Breaking, EmbeddingChanged, "x-kubernetes-embedded-resource",
			"it is now an embedded resource, which needs a valid apiVersion, kind and metadata",
			these(d.sample(p.before, 0))))
		return false
	default:
		// Metadata is no longer normalised.
		p.inputChanged = true
		p.add(edit{
			level: Safe, rule: EmbeddingChanged, effect: thePath + " is no longer checked as an embedded resource",
		})
	}
	return true
}

func (d *differ) nullable(p *pair) {
	// The server refuses null wherever there is an enum, even one that lists it.
	switch {
	case p.before.Nullable == p.after.Nullable:
	case p.before.Nullable && len(p.before.Enum) == 0:
		p.add(edit{
			level: Breaking, rule: NullableChanged, probes: these(nil),
			effect: "null in " + thePath + " will be pruned, or refused where a value is needed",
			cause:  "it is no longer nullable",
		})
	case p.before.Nullable:
		p.add(refusal(Safe, NullableChanged, "", "it is no longer nullable, and its enum already refused null", nil))
	case len(p.after.Enum) > 0:
		p.add(refusal(Review, NullableChanged, "nullable",
			"it is now nullable, so a null is no longer dropped but held to the enum", these(nil)))
	case parse(p.before.Default) != nil:
		p.add(edit{
			level: Review, rule: NullableChanged, keyword: "nullable",
			effect: "null in " + thePath + " will be stored instead of the default", cause: "it is now nullable",
		})
	default:
		p.inputChanged = true
		p.add(edit{level: Safe, rule: NullableChanged, keyword: "nullable", effect: thePath + " may now be null"})
	}
}

func (d *differ) defaults(p *pair) {
	before := defaultOf(p.before)
	after := defaultOf(p.after)
	if before == after {
		return
	}
	effect := "objects that omit " + thePath + " will get another value"
	if before == "" {
		effect = "objects that omit " + thePath + ", stored ones too, will get a value"
	} else if after == "" {
		effect = "objects that omit " + thePath + " will no longer get a value"
	}
	p.add(edit{
		level: Review, rule: DefaultChanged, keyword: "default", effect: effect,
		cause: transition("the default", before, after),
	})
}

// defaultOf returns a node's default as text, or "".
func defaultOf(n *schema.Node) string {
	if n == nil || parse(n.Default) == nil {
		return ""
	}
	return text(parse(n.Default))
}
