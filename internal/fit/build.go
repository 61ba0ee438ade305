package fit

import (
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// build returns the CRD that the places describe, and fills in the report.
func (f *fitter) build(report *Report) *schema.Unrolled {
	*report = Report{Budget: report.Budget, Before: report.Before}
	fitted := f.crd.WithRoots(func(version int, _ *schema.Node) *schema.Node {
		return f.buildPlace(f.roots[version], version, report)
	})
	report.Size = fitted.Size(schema.TextSizer())
	slices.SortStableFunc(report.Opened, func(a, b Part) int { return b.Bytes - a.Bytes })
	return fitted
}

func (f *fitter) buildPlace(p *place, version int, report *Report) *schema.Node {
	n := p.node
	p.intact = !p.open
	if p.open {
		n = f.skeleton(p.use).node
		report.Opened = append(report.Opened,
			Part{Version: f.crd.Spec.Versions[version].Name, Path: p.path().String(), Bytes: f.bare(p.node)})
		report.LostRules = min(report.LostRules+f.rules(p.node)-f.rules(n), schema.Huge)
	} else {
		next := 0
		n = n.MapChildren(func(string, *schema.Node) *schema.Node {
			child := &p.children[next]
			next++
			built := f.buildPlace(child, version, report)
			p.intact = p.intact && child.intact
			return built
		})
		if !p.intact {
			n = withoutBlindConstraints(p, n, report)
		}
	}
	switch {
	case p.text == p.node.Description && !p.open:
		return n
	case p.text == p.node.Description:
	case p.text != "":
		report.Shortened++
	default:
		report.Undescribed++
	}
	if n == p.node || p.open {
		n = n.Copy()
	}
	n.Description = p.text
	return n
}

// withoutBlindConstraints drops the constraints of n that look into something now open. An open object is neither
// pruned nor defaulted, so they could give another answer, if the server took them at all.
func withoutBlindConstraints(p *place, n *schema.Node, report *Report) *schema.Node {
	blind := func(rule v1.ValidationRule) bool {
		return slices.ContainsFunc(rules.Reads(p.node, rule), p.hides)
	}
	if slices.ContainsFunc(n.XValidations, blind) {
		before := len(n.XValidations)
		n = rules.Without(n, blind)
		report.LostRules += before - len(n.XValidations)
	}
	own := schema.Props{Enum: n.Enum, AllOf: n.AllOf, AnyOf: n.AnyOf, OneOf: n.OneOf, Not: n.Not}
	if p.hidesFrom(own) {
		n = n.With(func(props *schema.Props) {
			props.Enum = nil
			props.AllOf = nil
			props.AnyOf = nil
			props.OneOf = nil
			props.Not = nil
		})
		report.LostRules++
	}
	return n
}

func (p *place) hides(read rules.Read) bool {
	for i, step := range read.Path {
		if p.open {
			// Only the keys of a list's item are still there.
			return i < len(read.Path)-1 || !p.isListKey(step)
		}
		p = p.child(step)
	}
	return read.Whole && !p.intact
}

// hidesFrom reports whether the value validation v depends on something open at or below p.
func (p *place) hidesFrom(v schema.Props) bool {
	switch {
	case p == nil || p.intact:
		return false
	case p.open || v.Enum != nil || v.Not != nil && p.hidesFrom(*v.Not):
		return true
	case v.Items != nil && v.Items.Schema != nil && p.child(schema.Each).hidesFrom(*v.Items.Schema):
		return true
	}
	for name, below := range v.Properties {
		if p.child(name).hidesFrom(below) || p.child(schema.Each).hidesFrom(below) {
			return true
		}
	}
	return slices.ContainsFunc(slices.Concat(v.AllOf, v.AnyOf, v.OneOf), p.hidesFrom)
}
