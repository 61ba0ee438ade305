package diff

import (
	"context"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

type celRule = v1.ValidationRule

func optionalOldSelf(rule celRule) bool { return rule.OptionalOldSelf != nil && *rule.OptionalOldSelf }

func showRule(rule celRule) string {
	if optionalOldSelf(rule) {
		return text(strings.TrimSpace(rule.Rule)) + " with optionalOldSelf"
	}
	return text(strings.TrimSpace(rule.Rule))
}

// lacking returns the rules that others do not have. Messages, spacing and the style of quotes do not count.
func (d *differ) lacking(all, others []celRule) []celRule {
	meaning := func(rule celRule) string {
		c := d.condition(rule.Rule)
		clauses := make([][]string, len(c.clauses))
		for i, clause := range c.clauses {
			clauses[i] = sortedTexts(clause)
		}
		return text([]any{sortedTexts(clauses), c.usesOldSelf, optionalOldSelf(rule)})
	}
	known := map[string]bool{}
	for _, other := range others {
		known[meaning(other)] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(rule celRule) bool { return known[meaning(rule)] })
}

// rules compares the CEL rules.
func (d *differ) rules(p *pair) {
	removed := d.lacking(p.before.XValidations, p.after.XValidations)
	added := d.lacking(p.after.XValidations, p.before.XValidations)
	follows := d.consequences(p.before.XValidations)
	for _, rule := range added {
		code := RuleAdded
		cause := transition("the rule", "", showRule(rule))
		if i := slices.IndexFunc(removed, func(old celRule) bool {
			return len(added) == 1 && len(removed) == 1 || old.Message != "" && old.Message == rule.Message
		}); i >= 0 {
			code = RuleChanged
			cause = transition("the rule", showRule(removed[i]), showRule(rule))
			removed = slices.Delete(removed, i, i+1)
		}
		level := Review
		if follows(rule) {
			level = Safe
			cause += ", and follows from the old rules"
		} else if d.holdsWithoutNewFields(p, rule) {
			level = Safe
			cause += ", and holds wherever the new fields are absent"
		}
		e := refusal(level, code, schema.RuleKey(rule.Rule), cause, func(ctx context.Context) []any {
			values := d.variants(p.before, slices.Concat(rules.Reads(p.before, rule), checkReads(p.before)),
				literals(rule.Rule))
			// The other rules would only cost time.
			n := p.after.With(func(props *schema.Props) { props.XValidations = []celRule{rule} })
			return d.blamed(ctx, n, values, func(props *schema.Props) { props.XValidations = nil })
		})
		if level == Review && d.condition(rule.Rule).usesOldSelf && !optionalOldSelf(rule) {
			e.effect = "some updates of " + thePath + " may be refused"
			e.probes = nil
		}
		p.add(e)
	}
	for _, rule := range removed {
		p.add(refusal(Safe, RuleRemoved, "", transition("the rule", showRule(rule), ""), nil))
	}
}

// consequences returns a function that reports whether a rule passes wherever all of given do: each of its conjuncts is
// a conjunct of theirs, or has more alternatives than one. CEL's || is true if either side is, even when the other is
// an error.
func (d *differ) consequences(given []celRule) func(celRule) bool {
	// A rule that mentions oldSelf runs on fewer writes, and optionalOldSelf changes both that and its type.
	type key struct {
		firstAlternative             string
		usesOldSelf, optionalOldSelf bool
	}
	known := map[key][][]string{}
	for _, rule := range given {
		c := d.condition(rule.Rule)
		for _, clause := range c.clauses {
			k := key{clause[0], c.usesOldSelf, optionalOldSelf(rule)}
			known[k] = append(known[k], clause)
		}
	}
	return func(rule celRule) bool {
		wanted := d.condition(rule.Rule)
		return !slices.ContainsFunc(wanted.clauses, func(clause []string) bool {
			isWithin := func(alternatives []string) bool { return len(minus(alternatives, clause)) == 0 }
			return !slices.ContainsFunc(clause, func(alternative string) bool {
				return slices.ContainsFunc(known[key{alternative, wanted.usesOldSelf, optionalOldSelf(rule)}], isWithin)
			})
		})
	}
}

// holdsWithoutNewFields reports whether a rule passes for any object that lacks the fields that the old schema pruned.
func (d *differ) holdsWithoutNewFields(p *pair, rule celRule) bool {
	tree := d.condition(rule.Rule).tree
	return tree != nil && p.before.Type == schema.Object && decide(tree, func(name string) bool {
		return d.below(p.before, name) == nil && p.after.Child(name) != nil && p.after.Child(name).Default == nil
	}) == yes
}
