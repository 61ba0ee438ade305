package diff

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// span is the range of a length or a count.
type span struct{ least, most int64 }

func spanOf(least, most *int64) span {
	return span{max(*cmp.Or(least, new(int64(0))), 0), *cmp.Or(most, new(int64(math.MaxInt64)))}
}

// counts compares the bounds on the number of items and of fields.
func (d *differ) counts(p *pair) {
	was, is := p.before, p.after
	if p.shareType(schema.Array) {
		d.count(p, "Items", schema.Array, spanOf(was.MinItems, was.MaxItems), [2]*int64{was.MinItems, was.MaxItems},
			[2]*int64{is.MinItems, is.MaxItems})
	}
	if p.shareType(schema.Object) {
		possible := spanOf(was.MinProperties, was.MaxProperties)
		possible.least = max(possible.least, int64(len(sortedTexts(was.Required))))
		if d.rest(was) == nil {
			possible.most = min(possible.most, int64(len(was.Fields)))
		}
		d.count(p, "Properties", schema.Object, possible, [2]*int64{was.MinProperties, was.MaxProperties},
			[2]*int64{is.MinProperties, is.MaxProperties})
	}
}

// count compares the lower and the upper bound of one count. possible is the range that old values have.
func (d *differ) count(p *pair, noun, jsonType string, possible span, before, after [2]*int64) {
	allowed := spanOf(after[0], after[1])
	for i, end := range []struct {
		keyword   string
		tightened bool
		size      int64
	}{
		{"min" + noun, allowed.least > possible.least, possible.least},
		{"max" + noun, allowed.most < possible.most, max(allowed.most+1, possible.least)},
	} {
		if number(before[i]) == number(after[i]) {
			continue
		}
		level := Safe
		if end.tightened {
			level = Breaking
		}
		p.add(refusal(level, BoundChanged, end.keyword, transition(end.keyword, number(before[i]), number(after[i])),
			func(ctx context.Context) []any {
				return d.blamed(ctx, p.after, []any{d.sized(jsonType, p.before, end.size)}, func(props *schema.Props) {
					props.MinItems = nil
					props.MaxItems = nil
					props.MinProperties = nil
					props.MaxProperties = nil
				})
			}))
	}
}

func showListType(n *schema.Node) string {
	if n.ListType() == "map" {
		return "map keyed by " + strings.Join(sortedTexts(n.XListMapKeys), ", ")
	}
	return n.ListType()
}

func (d *differ) listType(p *pair) {
	before := showListType(p.before)
	after := showListType(p.after)
	if before == after || !p.shareType(schema.Array) {
		return
	}
	e := edit{
		level: Review, rule: ListTypeChanged, keyword: "x-kubernetes-list-type",
		cause:  transition("the list type", before, after),
		effect: "server-side apply will replace " + thePath + " whole instead of merging it",
	}
	if p.after.ListType() == "atomic" {
		e.inAtomic = new(refusal(Safe, e.rule, e.keyword, e.cause, nil))
	} else {
		e.effect = "server-side apply will merge " + thePath + " differently, and duplicates in it may be refused"
		e.showsProbe = true
		e.probes = func(ctx context.Context) []any {
			return d.blamed(ctx, p.after, d.duplicates(p), func(props *schema.Props) {
				props.XListType = nil
				props.XListMapKeys = nil
			})
		}
	}
	p.add(e)
}

// duplicates returns lists with two entries that are equal, or that differ in one field that is not a key now.
func (d *differ) duplicates(p *pair) []any {
	list, _ := d.sized(schema.Array, p.before, max(spanOf(p.before.MinItems, nil).least-1, 1)).([]any)
	if len(list) == 0 || p.before.Elem == nil {
		return nil
	}
	lists := []any{append(slices.Clone(list), list[0])}
	first, isObject := list[0].(map[string]any)
	for _, name := range minus(slices.Concat(p.before.XListMapKeys, p.before.Elem.FieldNames()), p.after.XListMapKeys) {
		if field := p.before.Elem.Child(name); isObject && field != nil {
			second := maps.Clone(first)
			second[name] = d.sample(field, 1)
			lists = append(lists, append(slices.Clone(list), second))
		}
	}
	return lists
}

func (d *differ) mapType(p *pair) {
	show := func(n *schema.Node) string { return *cmp.Or(n.XMapType, new("granular")) }
	before, after := show(p.before), show(p.after)
	if before == after || p.before.Type != schema.Object {
		return
	}
	effect := "server-side apply will merge the fields of " + thePath + " instead of replacing it whole"
	if after == "atomic" {
		effect = "server-side apply will replace " + thePath + " whole instead of merging its fields"
	}
	e := edit{
		level: Review, rule: MapTypeChanged, keyword: "x-kubernetes-map-type", effect: effect,
		cause: transition("the map type", before, after),
	}
	e.inAtomic = new(refusal(Safe, e.rule, e.keyword, e.cause, nil))
	p.add(e)
}
