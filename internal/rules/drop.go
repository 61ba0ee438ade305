package rules

import (
	"cmp"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// DropRefused drops the rules that the server would refuse through no fault of their author: those in a copy that
// unrolling made, those that crdpatch derived from a Go type, the faulty ones of a dependency, and those whose estimate
// rose because fitting opened a required field. It returns the new schema and what it dropped. unfitted is the schema
// that fitted was made from.
func (c *Compiler) DropRefused(fitted, unfitted *schema.Node) (*schema.Node, []Use) {
	survey := c.newSurvey()
	notWritten := func(s Use) bool { return s.Node.Hints.Level > 0 || s.Node.Origin.Derived(s.Rule.Rule) }
	// costBefore is 0 for a rule that is not to be blamed at all.
	costBefore := func(s Use) uint64 {
		if !notWritten(s) {
			for _, before := range survey.usesAt(unfitted, s.Path) {
				if before.Rule.Rule == s.Rule.Rule {
					return before.Total()
				}
			}
		}
		return 0
	}

	var kept, dropped []Use
	for _, s := range survey.uses(fitted) {
		if (notWritten(s) || s.IsImported()) && (s.Error != "" || s.Uncorrelated) ||
			s.OverLimit() && costBefore(s) <= RuleLimit {
			dropped = append(dropped, s)
		} else {
			kept = append(kept, s)
		}
	}
	if Total(kept) > SchemaLimit {
		var blamed uint64
		var optional []Use
		for _, s := range kept {
			before := costBefore(s)
			blamed = add(blamed, before)
			if before < s.Total() {
				optional = append(optional, s)
			}
		}
		slices.SortStableFunc(optional, func(a, b Use) int {
			return cmp.Or(b.Node.Hints.Level-a.Node.Hints.Level, cmp.Compare(b.Total(), a.Total()))
		})
		// The cheapest are taken back first. If the author's own rules are over the limit, they stay to be reported.
		total := Total(kept) - Total(optional)
		for _, s := range slices.Backward(optional) {
			if total+s.Total() <= SchemaLimit || blamed > SchemaLimit && !notWritten(s) {
				total += s.Total()
			} else {
				dropped = append(dropped, s)
			}
		}
	}

	for _, s := range dropped {
		fitted = fitted.EditAt(s.Path, func(n *schema.Node) *schema.Node {
			return Without(n, func(rule v1.ValidationRule) bool { return rule.Rule == s.Rule.Rule })
		})
	}
	return fitted, dropped
}

// IsImported reports whether the rule is written in a dependency.
func (s Use) IsImported() bool { return s.Node.Origin.Marks[schema.RuleKey(s.Rule.Rule)].Imported }

// None returns n without rules of its own.
func None(n *schema.Node) *schema.Node {
	if len(n.XValidations) == 0 {
		return n
	}
	return n.With(func(p *schema.Props) { p.XValidations = nil })
}

// Without returns a copy of n without some of its rules.
func Without(n *schema.Node, drop func(v1.ValidationRule) bool) *schema.Node {
	return n.With(func(p *schema.Props) { p.XValidations = slices.DeleteFunc(slices.Clone(p.XValidations), drop) })
}

// WhyDropped says where and why DropRefused dropped the use, to follow "a rule is dropped".
func (s Use) WhyDropped() string {
	where := "where fitting raised its cost"
	if s.Node.Origin.Derived(s.Rule.Rule) {
		where = "that would check the map's integer keys"
	} else if s.Node.Hints.Level > 0 {
		where = "from nested copies of a recursive type"
	}
	switch {
	case s.Error != "" && s.Node.Hints.Level == 0:
		return "from a dependency, because it does not compile: " + compileError(s.Error)
	case s.Error != "":
		return where + ", because it reads below the levels that are validated"
	case s.Uncorrelated:
		return where + ", because oldSelf cannot be used there"
	}
	return where + ", because the server's CEL budget has no room for it"
}
