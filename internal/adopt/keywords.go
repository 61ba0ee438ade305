package adopt

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// fix is a kind of difference from controller-gen that is deliberate. docs/migration.md gives the reasons.
type fix string

const (
	fixNumbers     fix = "a number is bounded to its Go type"
	fixPatterns    fix = "a time, duration, quantity or []byte is held to what Go reads"
	fixMapKeys     fix = "the keys of a map are held to their Go type"
	fixMetadata    fix = "nested metadata keeps every field"
	fixFreeForm    fix = "a free-form value is kept"
	fixRecursion   fix = "a recursive type is validated"
	fixNil         fix = "a controller can write nil"
	fixJSONMethods fix = "a type accepts what its JSON methods read"
)

var null = json.RawMessage("null")

// flattened moves what controller-gen puts under allOf, where a field and its type both have markers, to the node.
func flattened(props schema.Props) schema.Props {
	branches := props.AllOf
	props.AllOf = nil
	for _, branch := range branches {
		branch = flattened(branch)
		isLogic := branch.Properties != nil || branch.Required != nil || branch.Items != nil || branch.Not != nil ||
			branch.OneOf != nil ||
			branch.AnyOf != nil && !sameJSON(branch.AnyOf, schema.IntOrStringAnyOf())
		both, err := schema.Tighten(props, branch)
		if isLogic || err != nil {
			props.AllOf = append(props.AllOf, branch)
			continue
		}
		if both.AnyOf == nil {
			both.AnyOf = branch.AnyOf
		}
		props = both
	}
	return props
}

// patternsOf returns all the patterns that a string must match, and the rest of allOf.
func patternsOf(props schema.Props) (patterns []string, rest []schema.Props) {
	for _, branch := range append([]schema.Props{{Pattern: props.Pattern}}, props.AllOf...) {
		if !sameJSON(branch, schema.Props{Pattern: branch.Pattern}) {
			rest = append(rest, branch)
		} else if branch.Pattern != "" {
			patterns = append(patterns, branch.Pattern)
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), rest
}

// compareKeywords asks for each keyword that is shipped differently, unless the difference is a fix.
func (c *comparison) compareKeywords(p *place, shipped *schema.Node) {
	if bytes.Equal(p.node.JSON(), shipped.JSON()) {
		return
	}
	theirs := flattened(shipped.Props)
	ours := c.withoutFixes(p, shipped, theirs)
	compareRules(p, ours.XValidations, theirs.XValidations)
	if sameJSON(sortedEnum(ours), sortedEnum(theirs)) {
		ours.Enum = theirs.Enum
	}
	// compareFields sees to the first.
	ours.Required = theirs.Required
	ours.XValidations = theirs.XValidations

	values := map[string][2]json.RawMessage{}
	for side, props := range []schema.Props{ours, theirs} {
		for _, entry := range schema.NewKeywords(props).Entries() {
			both := values[entry.Key]
			both[side] = entry.Value
			values[entry.Key] = both
		}
	}
	for key, both := range values {
		if both[1] == nil {
			p.needs.Set = withEntry(p.needs.Set, key, null)
		} else if canonical(both[0]) != canonical(both[1]) {
			p.needs.Set = withEntry(p.needs.Set, key, both[1])
		}
	}
}

// withoutFixes returns our keywords with the shipped value wherever ours is a fix.
func (c *comparison) withoutFixes(p *place, shipped *schema.Node, theirs schema.Props) schema.Props {
	ours := p.node.Props
	var wire schema.Props
	if p.node.Origin.Wire != nil {
		wire = p.node.Origin.Wire.Props
	}
	found := map[fix]bool{}
	if theirs.Minimum == nil && wire.Minimum != nil && sameJSON(ours.Minimum, wire.Minimum) {
		ours.Minimum = nil
		found[fixNumbers] = true
	}
	if theirs.Maximum == nil && wire.Maximum != nil && sameJSON(ours.Maximum, wire.Maximum) {
		ours.Maximum = nil
		found[fixNumbers] = true
	}
	if theirs.AnyOf == nil && ours.Type == schema.Number && sameJSON(ours.AnyOf, wire.AnyOf) && ours.AnyOf != nil {
		ours.AnyOf = nil
		found[fixNumbers] = true
	}
	isWider := theirs.Format == "int32" && ours.Format == "int64" && wire.Minimum != nil
	if ours.Format == wire.Format && ours.Format != theirs.Format &&
		(theirs.Format == "" || isWider || wire.Pattern == schema.BytesPattern && theirs.Format == "byte") {
		ours.Format = theirs.Format
		found[fixNumbers] = found[fixNumbers] || ours.Type == schema.Integer
	}

	ourPatterns, ourRest := patternsOf(ours)
	theirPatterns, theirRest := patternsOf(theirs)
	if !slices.Equal(ourPatterns, theirPatterns) && slices.Contains(ourPatterns, wire.Pattern) {
		ourPatterns = slices.DeleteFunc(ourPatterns, func(pattern string) bool { return pattern == wire.Pattern })
		theirPatterns = slices.DeleteFunc(theirPatterns, func(pattern string) bool {
			return pattern == schema.LooseQuantityPattern
		})
		found[fixPatterns] = true
	}
	if slices.Equal(ourPatterns, theirPatterns) && sameJSON(ourRest, theirRest) {
		ours.Pattern = theirs.Pattern
		ours.AllOf = theirs.AllOf
	}

	if p.node.KeepsUnknown() && !shipped.KeepsUnknown() && len(shipped.Fields) == 0 && shipped.Elem == nil &&
		theirs.Type == schema.Object {
		ours.XPreserveUnknownFields = theirs.XPreserveUnknownFields
		found[fixFreeForm] = true
	}
	if ours.Nullable && !theirs.Nullable && p.node.Origin.Marks["nullable"].File == "" {
		ours.Nullable = false
		found[fixNil] = true
	}
	ours.XValidations = slices.DeleteFunc(slices.Clone(ours.XValidations), func(rule v1.ValidationRule) bool {
		found[fixMapKeys] = found[fixMapKeys] || p.node.Origin.Derived(rule.Rule)
		return p.node.Origin.Derived(rule.Rule)
	})
	for f, isFound := range found {
		if isFound {
			c.fixes[f]++
		}
	}
	return ours
}

// compareRules adds the rules that only the shipped CRD has, and replaces ours only if it lacks one of them.
func compareRules(p *place, ours, theirs []v1.ValidationRule) {
	lackedBy := func(rules []v1.ValidationRule) func(v1.ValidationRule) bool {
		return func(rule v1.ValidationRule) bool {
			return !slices.ContainsFunc(rules, func(other v1.ValidationRule) bool {
				// Releases of controller-tools spell the rules of the OneOf markers differently, under one message.
				return sameJSON(rule, other) ||
					rule.Message == other.Message && strings.Contains(rule.Message, "one of the fields in [")
			})
		}
	}
	replaces := slices.ContainsFunc(ours, lackedBy(theirs))
	if replaces {
		p.needs.Set = withEntry(p.needs.Set, "x-kubernetes-validations", null)
	}
	for _, rule := range theirs {
		if replaces || lackedBy(ours)(rule) {
			p.needs.AddRules = append(p.needs.AddRules, rule)
		}
	}
}

func sortedEnum(props schema.Props) []string {
	var values []string
	for _, value := range props.Enum {
		values = append(values, canonical(value.Raw))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// reasonFor says what a patch keeps.
func reasonFor(needs patches.Operations) string {
	var kept, out []string
	for _, key := range slices.Sorted(maps.Keys(needs.Set)) {
		if !bytes.Equal(needs.Set[key], null) {
			kept = append(kept, strings.Replace(key, "not", `"not" constraint`, 1))
		} else if key != "x-kubernetes-validations" || needs.AddRules == nil {
			out = append(out, key)
		}
	}
	switch {
	case needs.Remove:
		return "Keeps this field out, as in the shipped CRDs. The server prunes it."
	case needs.Open || slices.Contains(kept, "x-kubernetes-preserve-unknown-fields") && len(out) > 0:
		return "Keeps this value free-form, as in the shipped CRDs."
	}
	for _, part := range []struct {
		what   string
		needed bool
	}{
		{"fields", needs.UseFields || needs.KeepFields != nil || needs.AddFields != nil},
		{"required fields", needs.Required != nil},
		{"optional fields", needs.Optional != nil},
		{"validation rules", needs.AddRules != nil},
	} {
		if part.needed {
			kept = append(kept, part.what)
		}
	}
	if needs.DropDescriptions {
		out = append(out, "descriptions")
	}
	if kept == nil {
		return "Keeps the " + listed(out) + " out, as in the shipped CRDs."
	}
	return "Keeps the shipped " + listed(kept) + "."
}
