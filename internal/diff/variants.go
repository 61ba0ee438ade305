package diff

import (
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// maxVariants bounds the values that are tried on one check.
const maxVariants = 300

// variants returns values for n that differ in what some checks read, the smallest first. hints are scalars to try.
func (d *differ) variants(n *schema.Node, reads []rules.Read, hints []any) []any {
	n = d.effective(n)
	var values []any
	switch n.Type {
	case schema.Object:
		values = d.objectVariants(n, reads, hints)
	case schema.Array:
		values = []any{d.sample(n, 0)}
		if n.Elem != nil {
			for _, item := range d.variants(n.Elem, readsBelow(reads, schema.Each), hints) {
				values = append(values, []any{item}, []any{item, item})
			}
		}
	default:
		values = slices.Concat(d.samples(n), enumOf(n), hints, []any{"", int64(0), int64(-1), map[string]any{}})
	}
	for _, hint := range hints {
		if size, ok := hint.(int64); ok && size >= 0 && size <= sampleBudget {
			if n.Type == schema.Array || n.Elem != nil {
				values = append(values, d.sized(n.Type, n, size))
			} else {
				values = append(values, strings.Repeat("a", int(size)))
			}
		}
	}
	seen := map[string]bool{}
	values = slices.DeleteFunc(values, func(value any) bool {
		if !admitsType(n, typeOfValue(value)) {
			return true
		}
		key := text(value)
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
	return values[:min(len(values), maxVariants)]
}

// objectVariants sets none, one or two of the fields that are read.
func (d *differ) objectVariants(n *schema.Node, reads []rules.Read, hints []any) []any {
	type setting struct {
		name  string
		value any
	}
	var steps []string
	var settings []setting
	for _, read := range reads {
		if len(read.Path) == 0 || slices.Contains(steps, read.Path[0]) || d.below(n, read.Path[0]) == nil {
			continue
		}
		step, name := read.Path[0], read.Path[0]
		steps = append(steps, step)
		if step == schema.Each {
			name = freshKey(n)
		}
		for _, value := range d.variants(d.below(n, step), readsBelow(reads, step), hints) {
			settings = append(settings, setting{name, value})
		}
	}
	base := d.sample(n, 0)
	values := []any{base}
	for _, s := range settings {
		values = append(values, with(base, s.name, s.value))
	}
	for i, first := range settings {
		for _, second := range settings[i+1:] {
			if first.name != second.name && len(values) < maxVariants {
				values = append(values, with(with(base, first.name, first.value), second.name, second.value))
			}
		}
	}
	return values
}

func readsBelow(reads []rules.Read, step string) []rules.Read {
	var below []rules.Read
	for _, read := range reads {
		if len(read.Path) > 0 && read.Path[0] == step {
			below = append(below, rules.Read{Path: read.Path[1:], Whole: read.Whole})
		}
	}
	return below
}

// holders returns values for n that have value one step below, the plainest first. The others may satisfy the checks
// of n where that one does not.
func (d *differ) holders(n *schema.Node, step string, value any) []any {
	var values []any
	for _, base := range d.bases(n) {
		values = append(values, hold(n, base, step, value))
	}
	return values
}

func (d *differ) bases(n *schema.Node) []any {
	if n.Type == schema.Object {
		if variants := d.variants(n, checkReads(n), nil); len(variants) > 0 {
			return variants
		}
	}
	return []any{d.plainBase(n)}
}

func (d *differ) plainBase(n *schema.Node) any {
	if n.Type == schema.Array {
		return d.sample(n, 0)
	}
	return d.sampleAs(schema.Object, n, 0)
}

// hold returns a copy of base, a value for n, with value one step below.
func hold(n *schema.Node, base any, step string, value any) any {
	switch list, _ := base.([]any); {
	case n.Type == schema.Array:
		return append([]any{value}, list[min(len(list), 1):]...)
	case step == schema.Each:
		return with(base, freshKey(n), value)
	}
	return with(base, step, value)
}
