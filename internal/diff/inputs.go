package diff

import (
	"maps"
	"slices"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// checkInputs reports the checks that span values and now see other ones. A new field with a default is harmless, for
// one, until it counts against maxProperties.
func (d *differ) checkInputs(p *pair) {
	if !p.inputChanged && !p.inputChangedBelow {
		return
	}
	report := func(keyword, check string) {
		if !slices.ContainsFunc(p.edits, func(e edit) bool { return e.keyword == keyword && e.level != Safe }) {
			p.add(refusal(Review, CheckInputChanged, keyword,
				check+" looks at a value whose type, default or nullability has changed", nil))
		}
	}
	for _, rule := range p.after.XValidations {
		// A rule can take the size of self without a step into it.
		if reads := append(rules.Reads(p.before, rule), rules.Read{}); slices.ContainsFunc(reads, p.changesFor) {
			report(schema.RuleKey(rule.Rule), "the rule "+showRule(rule))
		}
	}
	if !p.shareType(schema.Object) && !p.shareType(schema.Array) {
		return
	}
	if most := p.after.MaxProperties; most != nil {
		declared := len(p.before.Fields) + len(minus(p.after.FieldNames(), p.before.FieldNames()))
		reachable := d.rest(p.before) != nil || *most < int64(declared)
		if reachable && (p.inputChanged || slices.ContainsFunc(p.below, func(l link) bool {
			return l.pair.inputChanged
		})) {
			report("maxProperties", "maxProperties")
		}
	}
	if len(p.after.Enum) > 0 {
		report("enum", "the enum")
	}
	for _, j := range junctors {
		for _, part := range j.parts(&p.after.Props) {
			if slices.ContainsFunc(append(logicReads(part, nil), rules.Read{}), p.changesFor) {
				report(j.keyword, j.keyword)
			}
		}
	}
}

// changesFor reports whether a read from the pair meets a value that has changed.
func (p *pair) changesFor(read rules.Read) bool {
	for _, step := range read.Path {
		if p.inputChanged {
			return true
		}
		next := p.child(step)
		if next == nil && p.before.Child(step) == nil {
			next = p.child(schema.Each)
		}
		p = next
		if p == nil {
			return false
		}
	}
	// The size and the keys of a map depend on which of its values are dropped.
	values := p.child(schema.Each)
	return p.inputChanged || read.Whole && p.inputChangedBelow || values != nil && values.inputChanged &&
		p.before.Type != schema.Array
}

// logicReads returns what a value validation at path looks at.
func logicReads(v schema.Props, path schema.Path) []rules.Read {
	reads := []rules.Read{{Path: path, Whole: v.Enum != nil || v.MinProperties != nil || v.MaxProperties != nil}}
	for _, name := range v.Required {
		reads = append(reads, rules.Read{Path: path.Child(name)})
	}
	for _, name := range slices.Sorted(maps.Keys(v.Properties)) {
		reads = append(reads, logicReads(v.Properties[name], path.Child(name))...)
	}
	if v.Items != nil && v.Items.Schema != nil {
		reads = append(reads, logicReads(*v.Items.Schema, path.Child(schema.Each))...)
	}
	for _, j := range junctors {
		for _, part := range j.parts(&v) {
			reads = append(reads, logicReads(part, path)...)
		}
	}
	return reads
}

// checkReads returns what the rules and junctors of a node look at.
func checkReads(n *schema.Node) []rules.Read {
	reads := logicReads(schema.Props{AllOf: n.AllOf, AnyOf: n.AnyOf, OneOf: n.OneOf, Not: n.Not}, nil)
	for _, rule := range n.XValidations {
		reads = append(reads, rules.Reads(n, rule)...)
	}
	return reads
}
