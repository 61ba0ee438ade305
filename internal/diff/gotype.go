package diff

import (
	"bytes"
	"context"
	"math"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// setGoTypeChecksAside takes the checks out of the new side that are new, and exactly those that crdpatch derives from
// a Go type. They refuse only what the controller could not decode, if the field has that type, which a CRD does not
// say.
func (p *pair) setGoTypeChecksAside() {
	before := p.before.Props
	rest := p.after.With(func(after *schema.Props) {
		if before.Type != after.Type || before.XIntOrString != after.XIntOrString {
			return
		}
		withoutGoRange(after, before)
		withoutGoPattern(after, before)
		if before.AnyOf == nil && text(after.AnyOf) == text(schema.Float32AnyOf()) {
			after.AnyOf = nil
		}
	})
	if bytes.Equal(rest.JSON(), p.after.JSON()) {
		return
	}
	p.after = rest
	p.add(edit{
		level: Review, rule: GoTypeChecked, keyword: "type",
		effect: "values of " + thePath + " that Go cannot decode will be refused",
		cause:  "the field is now held to its Go type",
	})
}

// goRanges are the bounds of the integer types. One without a maximum is left out: a minimum of 0 alone is far more
// often a marker than a uint64.
var goRanges = [][2]float64{
	{math.MinInt8, math.MaxInt8}, {math.MinInt16, math.MaxInt16}, {math.MinInt32, math.MaxInt32},
	{0, math.MaxUint8}, {0, math.MaxUint16}, {0, math.MaxUint32},
}

func withoutGoRange(after *schema.Props, before schema.Props) {
	if after.Type != schema.Integer && !after.XIntOrString || after.Minimum == nil || after.Maximum == nil {
		return
	}
	for _, ours := range goRanges {
		newLow := before.Minimum == nil && *after.Minimum == ours[0] && !after.ExclusiveMinimum
		newHigh := before.Maximum == nil && *after.Maximum == ours[1] && !after.ExclusiveMaximum
		// An int32 is the one type with that format. The other end may be a marker's, if that was there before.
		fitsFormat := after.XIntOrString || (after.Format == "int32") == (ours[1] == math.MaxInt32)
		isWhole := newLow && newHigh || newLow && before.Maximum != nil && ours[0] < 0 ||
			newHigh && before.Minimum != nil
		if !fitsFormat || !isWhole && ours[1] != math.MaxInt32 {
			continue
		}
		if newLow {
			after.Minimum = nil
		}
		if newHigh {
			after.Maximum = nil
		}
		if newHigh && ours[1] == math.MaxUint32 {
			after.Format = before.Format
		}
		if newLow || newHigh {
			return
		}
	}
}

func withoutGoPattern(after *schema.Props, before schema.Props) {
	ours := []string{
		schema.TimePattern, schema.MicroTimePattern, schema.DurationPattern, schema.QuantityPattern,
		schema.BytesPattern,
	}
	// A pattern from a marker moves ours under allOf.
	after.AllOf = slices.DeleteFunc(slices.Clone(after.AllOf), func(part schema.Props) bool {
		isNew := !slices.ContainsFunc(before.AllOf, func(old schema.Props) bool { return old.Pattern == part.Pattern })
		return isNew && slices.Contains(ours, part.Pattern) && text(part) == text(schema.Props{Pattern: part.Pattern})
	})
	replaces := before.Pattern == "" || before.Pattern == schema.LooseQuantityPattern
	if replaces && slices.Contains(ours, after.Pattern) {
		if after.Pattern == schema.BytesPattern && before.Format == "byte" {
			after.Format = before.Format
		}
		after.Pattern = before.Pattern
	}
}

// joinBounds makes one edit of a minimum and its maximum.
func (p *pair) joinBounds() {
	for _, end := range []string{"imum", "Length", "Items", "Properties"} {
		low := slices.IndexFunc(p.edits, func(e edit) bool { return e.keyword == "min"+end })
		high := slices.IndexFunc(p.edits, func(e edit) bool { return e.keyword == "max"+end })
		if low < 0 || high < 0 {
			continue
		}
		worse, other := p.edits[low], p.edits[high]
		cause := worse.cause + ", and " + other.cause
		if other.level > worse.level {
			worse, other = other, worse
		}
		joined := worse
		joined.cause = cause
		if other.probes != nil {
			joined.probes = func(ctx context.Context) []any {
				return slices.Concat(worse.probes(ctx), other.probes(ctx))
			}
		}
		p.edits[low] = joined
		p.edits = slices.Delete(p.edits, high, high+1)
	}
}
