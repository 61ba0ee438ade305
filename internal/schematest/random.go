package schematest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Random makes schemas that a server mostly accepts, and values that mostly match them.
type Random struct {
	*rand.Rand
	objects []*schema.Node
}

// NewRandom returns a source that repeats for a seed.
func NewRandom(seed int) *Random {
	return &Random{Rand: rand.New(rand.NewPCG(uint64(seed), 0))} //nolint:gosec // Tests must repeat.
}

// OneIn is true once in n calls.
func (r *Random) OneIn(n int) bool { return r.IntN(n) == 0 }

// Pick returns one of the choices.
func Pick[T any](r *Random, choices ...T) T { return choices[r.IntN(len(choices))] }

// Raw returns JSON for a default or an enum.
func Raw(text string) *v1.JSON { return &v1.JSON{Raw: []byte(text)} }

// Schema returns a schema of any type, with objects nested up to depth.
func (r *Random) Schema(depth int) *schema.Node {
	var n *schema.Node
	switch kind := r.IntN(10); {
	case depth == 0 || kind < 4:
		n = r.scalar()
	case kind < 7:
		n = r.Object(depth)
	case kind < 9:
		n = r.list(depth)
	default:
		n = schema.New(schema.Props{Type: schema.Object, MaxProperties: new(int64(3))}).
			WithChild(schema.Each, r.Schema(depth-1))
	}
	n = n.Copy()
	n.Description = strings.Repeat("Some <text>. ", r.IntN(4))
	return n
}

func (r *Random) scalar() *schema.Node {
	return schema.New(Pick(r,
		schema.Props{Type: schema.String},
		schema.Props{Type: schema.String, MaxLength: new(int64(2)), Pattern: "^[ab]*$"},
		schema.Props{Type: schema.String, Enum: []v1.JSON{*Raw(`"a"`), *Raw(`"b"`)}, Default: Raw(`"a"`)},
		schema.Props{Type: schema.Integer, Minimum: new(1.0), Maximum: new(4.0)},
		schema.Props{Type: schema.Integer, Default: Raw("2")},
		schema.Props{Type: schema.Number, Nullable: true},
		schema.Props{Type: schema.Boolean},
		schema.Props{XIntOrString: true, AnyOf: schema.IntOrStringAnyOf()},
		schema.Props{XPreserveUnknownFields: new(true)},
	))
}

func (r *Random) list(depth int) *schema.Node {
	props := schema.Props{Type: schema.Array, MaxItems: new(int64(3))}
	item := r.Schema(depth - 1)
	switch {
	case r.OneIn(3):
		props.XListType = new("map")
		props.XListMapKeys = []string{"key"}
		item = r.Object(depth).WithChild("key", schema.New(schema.Props{Type: schema.String})).WithRequired("key").
			With(func(p *schema.Props) { p.Default = nil })
	case item.Type == schema.String && r.OneIn(2):
		props.XListType = new("set")
	}
	return schema.New(props).WithChild(schema.Each, item)
}

// Object returns the schema of an object. Some are repeats of earlier ones.
func (r *Random) Object(depth int) *schema.Node {
	if len(r.objects) > 0 && r.OneIn(5) {
		return Pick(r, r.objects...)
	}
	n := schema.New(schema.Props{Type: schema.Object})
	for _, name := range []string{"a", "b", "description", "d", "e"}[:2+r.IntN(4)] {
		n = n.WithChild(name, r.Schema(depth-1))
		if r.OneIn(6) {
			n = n.WithRequired(name)
		}
	}
	n = n.With(func(p *schema.Props) {
		field := Pick(r, n.Fields...)
		switch r.IntN(12) {
		case 0:
			p.MinProperties = new(int64(2))
		case 1:
			p.MaxProperties = new(int64(3))
		case 2:
			p.XPreserveUnknownFields = new(true)
		case 3:
			if p.Required == nil {
				p.Default = Raw("{}")
			}
		case 4:
			if len(field.Node.Fields) > 0 {
				p.AnyOf = []schema.Props{{Properties: map[string]schema.Props{field.Name: {Required: []string{field.Node.Fields[0].Name}}}}}
			}
		case 5, 6, 7, 8:
			if rule := r.rule("self", n); rule != "" {
				p.XValidations = v1.ValidationRules{{Rule: rule}}
			}
		}
	})
	r.objects = append(r.objects, n)
	return n
}

// rule returns a condition on the value at path, or "". Many depend on a default far below.
func (r *Random) rule(path string, n *schema.Node) string {
	switch {
	case len(n.Fields) > 0:
		field := Pick(r, n.Fields...)
		below := path + "." + field.Name
		if field.Node.Core().Type == "" {
			return ""
		}
		if rule := r.rule(below, field.Node); rule != "" {
			return fmt.Sprintf("(!has(%s) || %s)", below, rule)
		} else if field.Node.Default != nil {
			return "has(" + below + ")"
		}
	case n.Type == schema.Array:
		if rule := r.rule("x", n.Elem); rule != "" {
			return fmt.Sprintf("%s.all(x, %s)", path, rule)
		}
	case n.Elem != nil:
		return "size(" + path + ") < 2"
	case n.Type == schema.Integer && n.Default == nil:
		return path + " != 3"
	}
	return ""
}

// Value returns a value for a schema. Now and then it is wrong, null, or has a field too many.
func (r *Random) Value(n *schema.Node) any {
	if r.OneIn(60) {
		return Pick[any](r, nil, "wrong", int64(9), 0.5, []any{}, map[string]any{"unknown": nil})
	}
	switch n.Type {
	case schema.Object:
		object := map[string]any{}
		for _, field := range n.Fields {
			if slices.Contains(n.Required, field.Name) && !r.OneIn(30) || r.OneIn(2) {
				object[field.Name] = r.Value(field.Node)
			}
		}
		for i := r.IntN(3); n.Elem != nil && i > 0; i-- {
			object[Pick(r, "k", "l", "m")] = r.Value(n.Elem)
		}
		if n.Elem == nil && r.OneIn(15) {
			object[Pick(r, "unknown", "added")] = Pick[any](r, "a", int64(1), map[string]any{"x": true})
		}
		return object
	case schema.Array:
		list := []any{}
		for range r.IntN(3) {
			list = append(list, r.Value(n.Elem))
		}
		return list
	case schema.String:
		return Pick(r, "a", "b", "a", "b", "ab", "")
	case schema.Integer:
		return Pick[int64](r, 1, 2, 2, 4, 4, 3)
	case schema.Boolean:
		return r.OneIn(2)
	case schema.Number:
		return Pick[any](r, int64(1), 1.5, 4.0, nil)
	}
	return Pick[any](r, int64(1), "a")
}
