package schematest

import (
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Edit returns the schema with one node changed, within the range of [Random.Value] so that some values notice. The
// result may be the same, or a schema that a server refuses.
func (r *Random) Edit(root *schema.Node) *schema.Node {
	var path schema.Path
	for n := root; !r.OneIn(4); {
		steps := n.FieldNames()
		if n.Elem != nil {
			steps = append(steps, schema.Each)
		}
		if len(steps) == 0 {
			break
		}
		step := Pick(r, steps...)
		path = append(path, step)
		n = n.Child(step)
	}
	return root.EditAt(path, func(n *schema.Node) *schema.Node {
		switch {
		case r.OneIn(4):
			return r.editAny(n)
		case n.Type == schema.Object:
			return r.editObject(n)
		case n.Type == schema.Array:
			return n.With(r.editList)
		case n.Type == schema.Integer || n.Type == schema.Number || n.Type == "" && r.OneIn(2):
			return n.With(r.editNumber)
		}
		return n.With(r.editString)
	})
}

// maybe returns one of the choices, or nil.
func maybe[T any](r *Random, choices ...T) *T {
	if r.OneIn(3) {
		return nil
	}
	return new(Pick(r, choices...))
}

func enum(values ...string) []v1.JSON {
	var list []v1.JSON
	for _, value := range values {
		list = append(list, *Raw(value))
	}
	return list
}

func (r *Random) editAny(n *schema.Node) *schema.Node {
	switch r.IntN(12) {
	case 0:
		return r.Schema(1)
	case 1:
		return Pick(r, schema.Any(), schema.Opened(n, nil))
	}
	return n.With(func(p *schema.Props) {
		switch r.IntN(6) {
		case 0, 1:
			p.Nullable = !p.Nullable
		case 2:
			p.Default = maybe(r,
				enum(map[string]string{
					schema.String: `"b"`, schema.Object: "{}", schema.Array: "[]", schema.Boolean: "true",
				}[p.Type])...)
			if p.Default != nil && len(p.Default.Raw) == 0 {
				p.Default = Raw("3")
			}
		case 3:
			if len(n.Fields) == 0 && n.Elem == nil {
				p.Type = Pick(r, schema.String, schema.Integer, schema.Number, "")
				p.AnyOf = nil
				p.XIntOrString = p.Type == "" && r.OneIn(2)
				p.XPreserveUnknownFields = nil
				if p.Type == "" && !p.XIntOrString {
					p.XPreserveUnknownFields = new(true)
				}
			}
		default:
			r.editRules(n, p)
		}
	})
}

func (r *Random) editRules(n *schema.Node, p *schema.Props) {
	other := r.rule("self", n)
	if len(n.Fields) > 0 && r.OneIn(2) || other == "" {
		other = Pick(r, "has(self.a)", "!has(self.b)", "!has(self.added)", "has(self.added)",
			"!has(self.added) || has(self.a)", "self == oldSelf")
	}
	if len(p.XValidations) > 0 {
		old := p.XValidations[0].Rule
		other = Pick(r, "", " "+old, other, old+" || "+other, old+" && "+other)
	}
	p.XValidations = nil
	if other != "" {
		p.XValidations = v1.ValidationRules{{Rule: other}}
	}
}

func (r *Random) editObject(n *schema.Node) *schema.Node {
	name := Pick(r, append(n.FieldNames(), "added")...)
	switch r.IntN(12) {
	case 0:
		return n.WithChild(name, nil)
	case 1, 2, 3:
		n = n.WithChild("added", r.Schema(1))
		if r.OneIn(3) {
			return n.WithRequired("added")
		}
		return n.WithOptional("added")
	case 4, 5:
		if slices.Contains(n.Required, name) {
			return n.WithOptional(name)
		}
		return n.WithRequired(name)
	case 6:
		// An object becomes a map, or a map an object.
		c := n.Copy()
		c.Fields = nil
		c.Elem = n.Child(name)
		if n.Elem != nil {
			return c.WithChild("k", n.Elem)
		}
		return c
	}
	return n.With(func(p *schema.Props) {
		needs := func(name string) schema.Props { return schema.Props{Required: []string{name}} }
		switch r.IntN(9) {
		case 0, 1:
			p.XPreserveUnknownFields = maybe(r, true)
		case 2:
			p.MinProperties = maybe[int64](r, 0, 1, 2)
		case 3, 4:
			p.MaxProperties = maybe[int64](r, 1, 2, 3, 5)
		case 5:
			p.AnyOf = Pick(r, nil, append(slices.Clip(p.AnyOf), needs(name)))
		case 6:
			p.OneOf = Pick(r, nil, append(slices.Clip(p.OneOf), needs(name)))
		case 7:
			p.Not = maybe(r, needs(name))
		default:
			p.XMapType = maybe(r, "atomic", "granular")
		}
	})
}

func (r *Random) editList(p *schema.Props) {
	switch r.IntN(4) {
	case 0:
		p.MinItems = maybe[int64](r, 0, 1, 2)
	case 1:
		p.MaxItems = maybe[int64](r, 1, 2, 5)
	case 2:
		p.XListType = maybe(r, "set", "atomic")
		p.XListMapKeys = nil
	default:
		p.XPreserveUnknownFields = maybe(r, true)
	}
}

func (r *Random) editNumber(p *schema.Props) {
	switch r.IntN(7) {
	case 0, 1:
		p.Minimum = maybe(r, 0, 0.5, 1, 1.5, 2)
		p.ExclusiveMinimum = p.Minimum != nil && r.OneIn(3)
	case 2, 3:
		p.Maximum = maybe(r, 1, 1.5, 3, 4, 4.5, 9, 1e10)
		p.ExclusiveMaximum = p.Maximum != nil && r.OneIn(3)
	case 4:
		p.MultipleOf = maybe(r, 0.5, 1, 2, 4)
	case 5:
		p.Format = Pick(r, "", "int32", "int64", "float")
	default:
		p.Enum = Pick(r, nil, enum("1"), enum("1", "2"), enum("1", "2", "3", "4"))
	}
}

func (r *Random) editString(p *schema.Props) {
	switch r.IntN(6) {
	case 0:
		p.MinLength = maybe[int64](r, 0, 1, 2)
	case 1:
		p.MaxLength = maybe[int64](r, 1, 2, 9)
	case 2, 3:
		p.Pattern = Pick(r, "", "^[ab]*$", "^[a-z]*$", "^a", "b$", "^.?$")
	case 4:
		p.Format = Pick(r, "", "hostname", "date", "unheard-of")
	default:
		p.Enum = Pick(r, nil, enum(`"a"`), enum(`"b"`, `"a"`), enum(`"a"`, `"b"`, `"ab"`, `""`))
	}
}
