package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// edit is one difference between the two sides of a pair.
type edit struct {
	level Level
	rule  Rule
	// field leads from the pair to what the edit is about.
	field schema.Path
	// keyword is the line to point at in the new schema. An edit outside the schemas has a position instead.
	keyword  string
	position diag.Position
	// effect says what happens to users. It holds no text from a CRD, but may hold thePath. cause says why.
	effect, cause string
	// probes, if set, returns values of the pair that the edit itself refuses or prunes. If the old CRD accepts one,
	// the edit is breaking whatever its level.
	probes func(context.Context) []any
	// showsProbe replaces effect by one that quotes that value.
	showsProbe bool
	// inAtomic, if set, takes the place of the edit inside a value that server-side apply replaces whole anyway.
	inAtomic *edit
}

// thePath stands for the field path in an effect.
const thePath = "{path}"

// The effects that many edits share.
const (
	willRefuse  = "some values of " + thePath + " will be refused"
	mayRefuse   = "some values of " + thePath + " may be refused"
	refusesNone = "every value of " + thePath + " is still accepted"
)

// refusal returns an edit to a check, with the effect that goes with its level.
func refusal(level Level, rule Rule, keyword, cause string, probes func(context.Context) []any) edit {
	e := edit{
		level: level, rule: rule, keyword: keyword, cause: cause,
		effect: [...]string{refusesNone, mayRefuse, willRefuse}[level],
	}
	if level != Safe {
		e.probes = probes
		e.showsProbe = true
	}
	return e
}

func these(values ...any) func(context.Context) []any {
	return func(context.Context) []any { return values }
}

// placesTried bounds the search for an example, which the rules around one place can defeat.
const placesTried = 3

func (d *differ) change(ctx context.Context, g *group) Change {
	listed, count := g.occurrences()
	c := Change{Level: listed[0].level, Rule: listed[0].rule, Count: count}
	for i, o := range listed[:min(len(listed), placesTried)] {
		if !d.mayTry(o) {
			break
		}
		c.Example = d.example(ctx, o)
		if c.Example != nil {
			c.Level = Breaking
			listed = slices.Concat(listed[i:i+1], listed[:i], listed[i+1:])
			break
		}
	}
	for _, o := range listed {
		c.Places = append(c.Places, o.place())
	}
	c.Message = listed[0].message(c.Example)
	c.Position = listed[0].locate()
	c.cause = listed[0].cause
	return c
}

// mayTry bounds the examples for one object. Each takes time for all its fields and rules, so that an example for each
// of many changes would take the square.
func (d *differ) mayTry(o occurrence) bool {
	const work, least = 2500, 5
	if o.probes == nil {
		return true
	}
	d.tried[o.pair]++
	size := 1 + len(o.pair.after.Fields) + 10*len(o.pair.after.XValidations)
	return d.tried[o.pair] <= max(least, work/size)
}

func (o occurrence) message(example *Example) string {
	path := o.fieldPath().String()
	message := strings.ReplaceAll(o.effect, thePath, cmp.Or(path, "the resource"))
	if example != nil && o.showsProbe {
		message = "objects with " + showValue(path, example.Value) + " will be refused"
	}
	if o.cause != "" {
		message += ": " + o.cause
	}
	return message
}

// locate returns the line of the edit, or that of the nearest field above it that the new schema has.
func (o occurrence) locate() diag.Position {
	if o.pair.before == nil || o.position.File != "" {
		return o.position
	}
	crd := o.subject.after
	version := crd.Version(o.subject.version)
	path, keyword := o.fieldPath(), o.keyword
	if keyword == "required" {
		path = o.path
	}
	var found schema.Path
	for n := crd.Roots[version]; len(found) < len(path); {
		step := path[len(found)]
		if n.Child(step) == nil {
			step = schema.Each
		}
		n = n.Child(step)
		if n == nil {
			keyword = ""
			break
		}
		found = append(found, step)
	}
	return crd.SourceOf(version, found, keyword).Position
}
