package conversion

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Field is a place in a resource.
type Field struct {
	// Path ends in [schema.Each] for the keys of a map, or of a free-form object.
	Path schema.Path
	// Declared is as much of it as the schema that keeps it declares.
	Declared schema.Path
}

func (f Field) String() string {
	if last := len(f.Path) - 1; f.Path[last] == schema.Each {
		return "any other key in " + cmp.Or(f.Path[:last].String(), "the resource")
	}
	return f.Path.String()
}

// anything is the schema of a value that the server keeps without a look.
var anything = schema.Any()

func asResource(root *schema.Node) *schema.Node {
	return root.With(func(p *schema.Props) { p.XEmbeddedResource = true })
}

// member returns the schema that n has for a field, or for [schema.Each] of its other fields. It is nil if the server
// prunes them.
func member(n *schema.Node, name string) *schema.Node {
	switch {
	case n.XEmbeddedResource && (name == "apiVersion" || name == "kind" || name == "metadata"):
		return anything
	case name != schema.Each && n.Child(name) != nil:
		return n.Child(name)
	case n.Type != schema.Array && n.Elem != nil:
		return n.Elem
	case n.KeepsUnknown() || n.AdditionalProperties != nil && n.AdditionalProperties.Allows:
		return anything
	}
	return nil
}

// item returns the schema that n has for the items of a list. A list that keeps unknown fields keeps those of its
// items.
func item(n *schema.Node) *schema.Node {
	switch {
	case n.Type != schema.Array || n.Elem == nil:
		return anything
	case n.KeepsUnknown() && !n.Elem.KeepsUnknown():
		return n.Elem.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
	}
	return n.Elem
}

// Pruned returns the outermost fields that one root schema keeps and another prunes. A type that occurs at several
// paths is named at the shortest.
func Pruned(from, to *schema.Node) []Field {
	type visit struct {
		from, to *schema.Node
		Field
	}
	var lost []Field
	seen := map[[2]*schema.Node]bool{}
	queue := []visit{{from: asResource(from), to: asResource(to)}}
	for i := 0; i < len(queue); i++ {
		v := queue[i]
		follow := func(step string, from, to *schema.Node) {
			if from == nil || from == to || to == anything {
				return
			}
			next := visit{from, to, Field{v.Path.Child(step), v.Declared}}
			if v.from.Child(step) != nil && len(v.Declared) == len(v.Path) {
				next.Declared = next.Path
			}
			// By the declared nodes, since item may make a new one each time.
			pair := [2]*schema.Node{cmp.Or(v.from.Child(step), from), cmp.Or(v.to.Child(step), to)}
			if to == nil {
				lost = append(lost, next.Field)
			} else if !seen[pair] {
				seen[pair] = true
				queue = append(queue, next)
			}
		}
		// What a free-form value holds where the other version has a type is known only for that type.
		switch cmp.Or(v.from.Type, v.to.Type) {
		case schema.Array:
			follow(schema.Each, item(v.from), item(v.to))
		case schema.Object:
			names := slices.Concat(v.from.FieldNames(), v.to.FieldNames())
			slices.Sort(names)
			for _, name := range append(slices.Compact(names), schema.Each) {
				follow(name, member(v.from, name), member(v.to, name))
			}
		}
	}
	return lost
}

// prunedValues is Pruned for the fields that a value has.
func prunedValues(value any, from, to *schema.Node, path []any) [][]any {
	var lost [][]any
	path = slices.Clip(path)
	switch value := value.(type) {
	case []any:
		for i, entry := range value {
			lost = append(lost, prunedValues(entry, item(from), item(to), append(path, i))...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			switch kept, stored := member(from, name), member(to, name); {
			case kept == nil || stored == anything || value[name] == nil:
			case stored == nil:
				lost = append(lost, append(path, name))
			default:
				lost = append(lost, prunedValues(value[name], kept, stored, append(path, name))...)
			}
		}
	}
	return lost
}
