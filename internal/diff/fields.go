package diff

import (
	"context"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// rest returns the schema of the items of n, or of the fields that it does not declare. It is nil if they are pruned.
func (d *differ) rest(n *schema.Node) *schema.Node {
	switch {
	case n.Elem != nil:
		return n.Elem
	case n.KeepsUnknown() || n.AdditionalProperties != nil && n.AdditionalProperties.Allows:
		return d.anything
	}
	return nil
}

// below returns the schema that the value one step below n is held to, or nil if it is pruned.
func (d *differ) below(n *schema.Node, step string) *schema.Node {
	if child := n.Child(step); child != nil {
		return child
	}
	rest := d.rest(n)
	if rest != nil && rest.Default != nil {
		// The default of a map's values adds no key.
		return rest.With(func(p *schema.Props) { p.Default = nil })
	}
	return rest
}

// opens reports whether the pair's contents are free-form now, and were not before.
func (d *differ) opens(p *pair) bool {
	return (p.shareType(schema.Object) || p.shareType(schema.Array)) && d.rest(p.after) == d.anything &&
		d.rest(p.before) != d.anything
}

func (d *differ) fields(p *pair) {
	if !p.shareType(schema.Object) && !p.shareType(schema.Array) {
		return
	}
	before := d.rest(p.before)
	after := d.rest(p.after)
	opens := d.opens(p)
	closes := before != nil && after == nil
	switch {
	case opens:
		p.add(opened(nil))
	case closes:
		p.add(d.closed(p))
	case before == nil && after != nil:
		p.add(edit{
			level: Safe, rule: SubtreeOpened, keyword: p.after.ElemKeyword(),
			effect: thePath + " is now a map, and takes any key",
		})
	}
	// CEL tells a map from an object.
	p.inputChanged = p.inputChanged || (p.before.Elem == nil) != (p.after.Elem == nil)

	descend := func(step string, before, after *schema.Node) {
		child := d.compare(before, after)
		if p.link(step, child); child != nil && !opens && d.same(after, d.anything) {
			p.add(opened(schema.Path{step}))
		}
	}
	for _, field := range p.before.Fields {
		if after := d.below(p.after, field.Name); after != nil {
			descend(field.Name, field.Node, after)
		} else {
			p.add(edit{
				level: Breaking, rule: FieldRemoved, field: schema.Path{field.Name},
				effect: "stored values of " + thePath + " will be pruned", cause: "the field is gone",
				probes: func(context.Context) []any { return d.holders(p.before, field.Name, d.sample(field.Node, 0)) },
			})
		}
	}
	for _, field := range p.after.Fields {
		switch before := d.below(p.before, field.Name); {
		case p.before.Child(field.Name) != nil || closes:
		case before == nil:
			d.added(p, field)
		default:
			descend(field.Name, before, field.Node)
		}
	}
	if before != nil && after != nil {
		descend(schema.Each, before, after)
	}
}

func opened(field schema.Path) edit {
	return edit{
		level: Safe, rule: SubtreeOpened, field: field, keyword: "x-kubernetes-preserve-unknown-fields",
		effect: thePath + " is now open: its contents are kept without being checked",
	}
}

func (d *differ) closed(p *pair) edit {
	e := edit{
		level: Breaking, rule: SubtreeClosed,
		effect: "stored values in " + thePath + " will be pruned unless the schema declares them",
		cause:  "it took any key",
		probes: func(context.Context) []any {
			return d.holders(p.before, freshKey(p.before, p.after), d.sample(d.rest(p.before), 0))
		},
	}
	if declared := minus(p.after.FieldNames(), p.before.FieldNames()); len(declared) > 0 {
		e.effect += ", and refused unless they match it"
	}
	return e
}

// added reports a field that was pruned before. No accepted object has it, so only its default can matter.
func (d *differ) added(p *pair, field schema.Field) {
	e := edit{level: Safe, rule: FieldAdded, field: schema.Path{field.Name}, effect: thePath + " is new"}
	if value := defaultOf(field.Node); value != "" {
		p.link(field.Name, &pair{inputChanged: true})
		e.cause = "its default is " + value
		if !d.defaultPasses(field.Node) {
			e.level = Review
			e.keyword = "default"
			e.effect = "objects that omit the new field " + thePath + " may be refused"
			e.cause += ", which its own schema does not accept"
		}
	}
	if keyword := d.unknownKeywordIn(field.Node); keyword != "" {
		p.add(unknownKeyword(e.field, keyword, "the new field uses "+text(keyword)))
	}
	p.add(e)
}

// mustWrite returns the fields that a user has to write. The server applies defaults before it asks for the required.
func mustWrite(n *schema.Node) []string {
	names := slices.DeleteFunc(slices.Clone(n.Required), func(name string) bool {
		return defaultOf(n.Child(name)) != ""
	})
	slices.Sort(names)
	return slices.Compact(names)
}

func (d *differ) required(p *pair) {
	if !p.shareType(schema.Object) {
		return
	}
	before := mustWrite(p.before)
	after := mustWrite(p.after)
	for _, name := range minus(after, before) {
		cause := "it is now required"
		if defaultOf(p.before.Child(name)) != "" {
			cause = "it is required, and no longer has a default"
		}
		p.add(edit{
			level: Breaking, rule: RequiredAdded, field: schema.Path{name}, keyword: "required",
			effect: "objects without " + thePath + " will be refused", cause: cause,
			probes: func(context.Context) []any {
				return slices.DeleteFunc(d.variants(p.before, checkReads(p.before), nil), func(value any) bool {
					object, isObject := value.(map[string]any)
					_, has := object[name]
					return has || !isObject
				})
			},
		})
	}
	for _, name := range minus(before, after) {
		if d.below(p.after, name) != nil {
			p.add(edit{
				level: Safe, rule: RequiredRemoved, field: schema.Path{name}, effect: thePath + " may now be omitted",
			})
		}
	}
	for _, name := range minus(minus(p.after.Required, p.before.Required), after) {
		p.add(edit{
			level: Safe, rule: RequiredAdded, field: schema.Path{name}, keyword: "required",
			effect: thePath + " may still be omitted", cause: "it is now required, but has a default",
		})
	}
}
