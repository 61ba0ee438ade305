package diff

import (
	"context"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// junctor is a keyword that combines value validations.
type junctor struct {
	keyword string
	parts   func(*schema.Props) []schema.Props
	clear   func(*schema.Props)
	// loosens reports whether a change to parts that are not empty can only accept more.
	loosens func(before, after []string) bool
}

var junctors = []junctor{
	{
		"allOf", func(p *schema.Props) []schema.Props { return p.AllOf }, func(p *schema.Props) { p.AllOf = nil },
		func(before, after []string) bool { return len(minus(after, before)) == 0 },
	}, {
		"anyOf", func(p *schema.Props) []schema.Props { return p.AnyOf }, func(p *schema.Props) { p.AnyOf = nil },
		func(before, after []string) bool { return len(before) > 0 && len(minus(before, after)) == 0 },
	}, {
		"oneOf", func(p *schema.Props) []schema.Props { return p.OneOf }, func(p *schema.Props) { p.OneOf = nil },
		func(_, _ []string) bool { return false },
	}, {
		"not", func(p *schema.Props) []schema.Props {
			if p.Not == nil {
				return nil
			}
			return []schema.Props{*p.Not}
		}, func(p *schema.Props) { p.Not = nil },
		func(_, _ []string) bool { return false },
	},
}

func (d *differ) logic(p *pair) {
	for _, j := range junctors {
		before := partTexts(j.parts(&p.before.Props))
		after := partTexts(j.parts(&p.after.Props))
		if slices.Equal(before, after) {
			continue
		}
		level := Review
		if len(after) == 0 || j.loosens(before, after) {
			level = Safe
		}
		cause := transition(j.keyword, strings.Join(before, ", "), strings.Join(after, ", "))
		p.add(refusal(level, LogicChanged, j.keyword, cause, func(ctx context.Context) []any {
			return d.blamed(ctx, p.after, d.variants(p.before,
				slices.Concat(logicReads(p.after.Props, nil), checkReads(p.before)), literals(cause)), j.clear)
		}))
	}
}

// partTexts keeps repeats, which matter to oneOf.
func partTexts(parts []schema.Props) []string {
	var texts []string
	for _, part := range ordered(parts) {
		texts = append(texts, text(part))
	}
	return texts
}

// ordered returns value validations without their documentation, and with every list that is a set sorted.
func ordered(parts []schema.Props) []schema.Props {
	one := func(part schema.Props) *schema.Props { return &ordered([]schema.Props{part})[0] }
	parts = slices.Clone(parts)
	for i := range parts {
		p := &parts[i]
		p.Description = ""
		p.Title = ""
		p.Example = nil
		p.ExternalDocs = nil
		p.Required = slices.Sorted(slices.Values(p.Required))
		p.Enum = slices.SortedFunc(slices.Values(p.Enum), func(a, b v1.JSON) int {
			return slices.Compare(a.Raw, b.Raw)
		})
		p.AllOf = ordered(p.AllOf)
		p.AnyOf = ordered(p.AnyOf)
		p.OneOf = ordered(p.OneOf)
		if p.Not != nil {
			p.Not = one(*p.Not)
		}
		if p.Items != nil && p.Items.Schema != nil {
			p.Items = &v1.JSONSchemaPropsOrArray{Schema: one(*p.Items.Schema)}
		}
		properties := map[string]schema.Props{}
		for name, below := range p.Properties {
			properties[name] = *one(below)
		}
		p.Properties = properties
	}
	slices.SortFunc(parts, func(a, b schema.Props) int { return strings.Compare(text(a), text(b)) })
	return parts
}
