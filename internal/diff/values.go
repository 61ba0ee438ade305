package diff

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/diff/internal/pattern"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// check is a keyword that judges a value by itself.
type check struct {
	keyword string
	rule    Rule
	// show returns the keyword's value as text, or "" if it is not set.
	show func(*schema.Node) string
	// copy sets the keyword, and those that modify it.
	copy func(to, from *schema.Props)
	// trials returns values to try on the new keyword. If they are decisive and all pass, every old value does.
	trials func(*differ, *pair) (values []any, decisive bool)
}

var checks = []check{
	{
		"enum", EnumChanged, showEnum,
		func(to, from *schema.Props) { to.Enum = from.Enum },
		(*differ).enumTrials,
	}, {
		"format", FormatChanged, func(n *schema.Node) string { return quoted(n.Format) },
		func(to, from *schema.Props) { to.Format = from.Format },
		(*differ).formatTrials,
	}, {
		"pattern", PatternChanged, func(n *schema.Node) string { return quoted(n.Pattern) },
		func(to, from *schema.Props) { to.Pattern = from.Pattern },
		func(d *differ, p *pair) ([]any, bool) {
			return d.stringTrials(p, func(q *pattern.Query) { q.Avoid = p.after.Pattern })
		},
	}, {
		"minLength", BoundChanged, func(n *schema.Node) string { return number(n.MinLength) },
		func(to, from *schema.Props) { to.MinLength = from.MinLength },
		func(d *differ, p *pair) ([]any, bool) {
			return d.stringTrials(p, func(q *pattern.Query) {
				q.MaxLength = min(q.MaxLength, max(*p.after.MinLength, 0)-1)
			})
		},
	}, {
		"maxLength", BoundChanged, func(n *schema.Node) string { return number(n.MaxLength) },
		func(to, from *schema.Props) { to.MaxLength = from.MaxLength },
		func(d *differ, p *pair) ([]any, bool) {
			return d.stringTrials(p, func(q *pattern.Query) {
				q.MinLength = max(q.MinLength, min(*p.after.MaxLength, math.MaxInt64-1)+1)
				if *p.after.MaxLength >= q.MaxLength {
					q.MaxLength = -1
				}
			})
		},
	}, {
		"minimum", BoundChanged, func(n *schema.Node) string { return showLimit(n.Minimum, n.ExclusiveMinimum) },
		func(to, from *schema.Props) {
			to.Minimum = from.Minimum
			to.ExclusiveMinimum = from.ExclusiveMinimum
		},
		func(_ *differ, p *pair) ([]any, bool) {
			return limitTrials(p.before, p.after.Minimum, p.before.Minimum), true
		},
	}, {
		"maximum", BoundChanged, func(n *schema.Node) string { return showLimit(n.Maximum, n.ExclusiveMaximum) },
		func(to, from *schema.Props) {
			to.Maximum = from.Maximum
			to.ExclusiveMaximum = from.ExclusiveMaximum
		},
		func(_ *differ, p *pair) ([]any, bool) {
			return limitTrials(p.before, p.after.Maximum, p.before.Maximum), true
		},
	}, {
		"multipleOf", BoundChanged, func(n *schema.Node) string { return number(n.MultipleOf) },
		func(to, from *schema.Props) { to.MultipleOf = from.MultipleOf },
		func(_ *differ, p *pair) ([]any, bool) { return nil, dividesOldValues(p) },
	},
}

func (d *differ) values(p *pair) {
	for _, c := range checks {
		before := c.show(p.before)
		after := c.show(p.after)
		if before == after {
			continue
		}
		cause := transition(c.keyword, before, after)
		if c.rule == EnumChanged && before != "" && after != "" {
			cause = enumDifference(p)
		}
		if c.rule == FormatChanged {
			// The format decides whether CEL sees a string, a timestamp, a duration or bytes.
			p.inputChanged = p.inputChanged || admitsType(p.before, schema.String)
			if narrowsNumbers(p) {
				p.add(refusal(Review, c.rule, c.keyword, cause+", whose range only newer servers enforce", nil))
				continue
			}
		}
		level, refused := Safe, []any(nil)
		if after != "" {
			level, refused = d.try(p, c)
		}
		p.add(refusal(level, c.rule, c.keyword, cause, these(refused...)))
	}
}

// try has the server's validator judge the new keyword, and returns the old values that it refuses.
func (d *differ) try(p *pair, c check) (Level, []any) {
	// The validator panics at a reference, which no server takes in a CRD.
	if bytes.Contains(p.before.JSON(), []byte(`"$ref":`)) {
		return Review, nil
	}
	oldAdmits := admitter(p.before.Props)
	values, decisive := allValues(p.before)
	if decisive && len(p.before.Enum) > 0 {
		// The validator would search the enum for each of its own values.
		rest := p.before.Props
		rest.Enum = nil
		oldAdmits = admitter(rest)
		values = slices.DeleteFunc(values, isKeptBy(c, p.after))
	}
	if decisive {
		values = slices.DeleteFunc(values, func(value any) bool { return !oldAdmits(value) })
	} else {
		values, decisive = c.trials(d, p)
		values = append(values, d.samples(p.before)...)
	}
	if p.before.Nullable && p.after.Nullable {
		values = append(values, nil)
	}

	// Each side is cut down to its type, so that only this keyword is on trial.
	bare := func(n *schema.Node) schema.Props {
		props := schema.Props{Type: n.Type, XIntOrString: n.XIntOrString, Nullable: n.Nullable}
		if c.rule == BoundChanged && !admitsType(n, schema.String) && n == p.after {
			// A bound outside the range of the format refuses every number.
			props.Format = n.Format
		}
		return props
	}
	before, after := bare(p.before), bare(p.after)
	fitsType := admitter(after)
	c.copy(&before, &p.before.Props)
	c.copy(&after, &p.after.Props)
	passed := admitter(before)
	passes := admitter(after)
	values = slices.DeleteFunc(values, func(value any) bool { return !passed(value) || passes(value) })
	if len(values) == 0 && decisive {
		return Safe, nil
	}
	values = slices.DeleteFunc(values, func(value any) bool { return !oldAdmits(value) || !fitsType(value) })
	if len(values) == 0 || len(p.before.XValidations) > 0 {
		return Review, values
	}
	return Breaking, values
}

// isKeptBy returns the test for a value that is plainly in the new enum, if that is the keyword on trial.
func isKeptBy(c check, after *schema.Node) func(any) bool {
	kept := sortedTexts(enumValues(after.Enum))
	return func(value any) bool {
		_, found := slices.BinarySearch(kept, text(value))
		return found && c.rule == EnumChanged
	}
}

// allValues returns a superset of a node's values, if a small one exists. The server's enum of numbers or of mixed
// types is no such set: it converts a value to the type of each entry, so that 1 admits 1.5.
func allValues(n *schema.Node) ([]any, bool) {
	const most = 256
	switch name := typeName(n); {
	case name == schema.Boolean:
		return []any{true, false}, true
	case len(enumOf(n)) > 0 && (name == schema.String || name == schema.Integer):
		return enumOf(n), true
	case name == schema.Integer && n.Minimum != nil && n.Maximum != nil && *n.Maximum-*n.Minimum < most &&
		math.Abs(*n.Minimum) < exactIntegers:
		var values []any
		for i := math.Floor(*n.Minimum); i <= math.Ceil(*n.Maximum); i++ {
			values = append(values, int64(i))
		}
		return values, true
	}
	return nil, false
}

// enumOf returns the values of a node's enum. controller-gen puts it under allOf if the field and its type both have
// one.
func enumOf(n *schema.Node) []any {
	if i := slices.IndexFunc(n.AllOf, func(part schema.Props) bool {
		return len(part.Enum) > 0
	}); i >= 0 && len(n.Enum) == 0 {
		return enumValues(n.AllOf[i].Enum)
	}
	return enumValues(n.Enum)
}

func showEnum(n *schema.Node) string { return strings.Join(sortedTexts(enumValues(n.Enum)), ", ") }

func enumDifference(p *pair) string {
	before := sortedTexts(enumValues(p.before.Enum))
	after := sortedTexts(enumValues(p.after.Enum))
	var parts []string
	if lost := minus(before, after); len(lost) > 0 {
		parts = append(parts, "loses "+strings.Join(lost, ", "))
	}
	if gained := minus(after, before); len(gained) > 0 {
		parts = append(parts, "gains "+strings.Join(gained, ", "))
	}
	return "enum " + strings.Join(parts, " and ")
}

func (d *differ) enumTrials(p *pair) ([]any, bool) {
	if len(p.before.Enum) > 0 {
		before := enumValues(p.before.Enum)
		return before, len(minus(sortedTexts(before), sortedTexts(enumValues(p.after.Enum)))) == 0
	}
	var values []any
	var words []string
	for i, value := range enumValues(p.after.Enum) {
		if word, ok := value.(string); ok {
			words = append(words, regexp.QuoteMeta(word))
		} else {
			values = append(values, d.sample(p.before, i+1))
		}
	}
	if typeName(p.before) != schema.String || len(words) == 0 {
		return values, false
	}
	return d.stringTrials(p, func(q *pattern.Query) { q.Avoid = "^(?:" + strings.Join(words, "|") + ")$" })
}

// stringTrials looks for a string within the old pattern and lengths that also has what narrow asks for.
func (d *differ) stringTrials(p *pair, narrow func(*pattern.Query)) ([]any, bool) {
	if !p.shareType(schema.String) {
		return nil, true
	}
	q := stringsOf(p.before)
	narrow(&q)
	shortest := d.find(q)
	if shortest.err != nil {
		return nil, errors.Is(shortest.err, pattern.ErrNone)
	}
	// An empty string makes a poor example where there is another.
	q.MinLength = max(q.MinLength, 1)
	return []any{cmp.Or(d.find(q).text, shortest.text), shortest.text}, false
}

func (d *differ) formatTrials(p *pair) ([]any, bool) {
	// Numbers that a format could refuse have been reported.
	switch after := enforcedFormat(p.after); {
	case after == "" || after == enforcedFormat(p.before):
		return nil, true
	case typeName(p.after) != anyType && (after == "password" || !p.shareType(schema.String)):
		return nil, true
	}
	return []any{"not valid!", ""}, false
}
