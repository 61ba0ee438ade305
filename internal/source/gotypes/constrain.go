package gotypes

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

type schemaMarker interface {
	ApplyToSchema(*crdmarkers.SchemaContext, *schema.Props) error
}

// A change to the interface in controller-tools would otherwise switch every marker off in silence.
var _ schemaMarker = crdmarkers.Maximum(0)

// constrain returns n under the markers of a declaration.
func (b *builder) constrain(n *schema.Node, d *declaration) *schema.Node {
	return b.underMarkers(n, b.markersOf(d).list, d)
}

func (b *builder) underMarkers(n *schema.Node, list []marker, d *declaration) *schema.Node {
	var own, items []marker
	for _, m := range list {
		switch {
		case !m.changesSchema():
		case strings.HasPrefix(m.name, crdmarkers.ValidationItemsPrefix):
			items = append(items, m)
		default:
			own = append(own, m)
		}
	}
	if own != nil {
		n = b.applyMarkers(n, own, d)
	}
	if items == nil {
		return n
	}
	if n.Type != schema.Array {
		return b.withFault(n, d, items[0], fmt.Errorf("it needs a list, and this is %s", describeType(n.Props)))
	}
	elem := b.fill(n.Elem)
	constrained := b.layered(elem, schema.Layer{Apply: func(shape *schema.Node) *schema.Node {
		return b.applyMarkers(shape, items, d)
	}})
	n = n.WithChild(schema.Each, constrained)
	n.Hints.Faults = slices.Concat(n.Hints.Faults, constrained.Hints.Faults[len(elem.Hints.Faults):])
	return n
}

// withFault records a marker that does not fit n, unless it is in a dependency. A patch may yet give n a shape that it
// fits.
func (b *builder) withFault(n *schema.Node, d *declaration, m marker, err error) *schema.Node {
	if !d.pkg.own {
		return n
	}
	subject := fmt.Sprintf("%s: +%s does not fit", d.label, m.name)
	fault := diag.Errorf(b.position(m.pos), "marker-invalid", "%s: %v", subject, err).WithSubject(subject)
	n = n.Copy()
	n.Hints.Faults = append(slices.Clip(n.Hints.Faults), fault)
	return n
}

// checkChoice refuses a OneOf marker that names a field which is missing, or required and so no choice.
func checkChoice(n *schema.Node, m marker) error {
	var names []string
	switch value := m.value.(type) {
	case crdmarkers.AtMostOneOf:
		names = value
	case crdmarkers.ExactlyOneOf:
		names = value
	case crdmarkers.AtLeastOneOf:
		names = value
	}
	for _, name := range names {
		if n.Child(name) == nil {
			return fmt.Errorf("there is no field %q in JSON", name)
		}
		if slices.Contains(n.Required, name) {
			return fmt.Errorf("it offers a choice, but %s is required: give the field omitempty or +optional", name)
		}
	}
	return nil
}

// applyMarkers lets the markers write to empty keywords, and then takes the tightest of those and n's own.
func (b *builder) applyMarkers(n *schema.Node, list []marker, d *declaration) *schema.Node {
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(x, y marker) int { return cmp.Compare(priorityOf(x), priorityOf(y)) })
	n = reshape(n, list)
	if n.Origin.Marks["enum"].Advisory && slices.ContainsFunc(list, func(m marker) bool {
		return keywordOf(m) == "enum"
	}) {
		n = n.With(func(p *schema.Props) { p.Enum = nil })
	}
	origin := *n.Origin
	origin.Marks = map[string]schema.Source{}
	maps.Copy(origin.Marks, n.Origin.Marks)

	over := schema.Props{Type: n.Type, XIntOrString: n.XIntOrString, XListType: n.XListType}
	merged := n.Props
	for _, m := range list {
		next := over
		err := m.value.(schemaMarker).ApplyToSchema(&crdmarkers.SchemaContext{}, &next)
		tightened := merged
		if err == nil {
			err = cmp.Or(checkValues(next), checkChoice(n, m))
		}
		if err == nil {
			tightened, err = schema.Tighten(n.Props, next)
		}
		if err != nil {
			n = b.withFault(n, d, m, err)
			continue
		}
		source := b.source(d, m.pos)
		source.Advisory = m.name == "enum"
		if len(next.XValidations) > len(over.XValidations) {
			origin.Marks[schema.RuleKey(next.XValidations[len(over.XValidations)].Rule)] = source
		} else {
			origin.Marks[keywordOf(m)] = source
		}
		over = next
		merged = tightened
	}
	// The server converts a bound to an int64 to compare it, and 2^63 wraps round to refuse every value.
	if merged.Type == schema.Integer && merged.Maximum != nil && *merged.Maximum >= math.MaxInt64 {
		merged.Maximum = nil
		merged.ExclusiveMaximum = false
	}
	n = n.Copy()
	n.Keywords = schema.NewKeywords(merged)
	n.Origin = &origin
	return n
}

// priorityOf is controller-tools' order, with +k8s:required last: it only fills in a minimum that is not set.
func priorityOf(m marker) crdmarkers.ApplyPriority {
	switch value := m.value.(type) {
	case crdmarkers.K8sRequired:
		return math.MaxInt64
	case crdmarkers.ApplyPriorityMarker:
		return value.ApplyPriority()
	}
	return crdmarkers.ApplyPriorityDefault
}

// keywordOf returns the keyword under which the server would complain of a marker.
func keywordOf(m marker) string {
	switch m.value.(type) {
	case crdmarkers.ListType:
		return "x-kubernetes-list-type"
	case crdmarkers.ListMapKey:
		return "x-kubernetes-list-map-keys"
	case crdmarkers.MapType, crdmarkers.StructType:
		return "x-kubernetes-map-type"
	case constantsOf:
		return "enum"
	case crdmarkers.XEmbeddedResource:
		return "x-kubernetes-embedded-resource"
	}
	word := m.name[strings.LastIndex(m.name, ":")+1:]
	return strings.ToLower(word[:1]) + word[1:]
}

// checkValues finds what the server would install and no value could then match, and what JSON cannot hold.
func checkValues(p schema.Props) error {
	for _, bound := range []*float64{p.Minimum, p.Maximum, p.MultipleOf} {
		if bound != nil && (math.IsInf(*bound, 0) || math.IsNaN(*bound)) {
			return errors.New("a bound must be a finite number")
		}
	}
	if p.MultipleOf != nil && *p.MultipleOf <= 0 {
		return errors.New("the divisor must be above zero")
	}
	for _, limit := range []*int64{p.MinLength, p.MaxLength, p.MinItems, p.MaxItems, p.MinProperties, p.MaxProperties} {
		if limit != nil && *limit < 0 {
			return errors.New("a length cannot be negative")
		}
	}
	for _, value := range p.Enum {
		valueType := jsonTypeOf(value.Raw)
		if p.Type == "" || p.XIntOrString || valueType == p.Type ||
			valueType == schema.Integer && p.Type == schema.Number {
			continue
		}
		fix := "write a string in quotes, and anything else without"
		if p.Type == schema.Array {
			fix = "use +kubebuilder:validation:items:Enum for its items"
		}
		return fmt.Errorf("the enum value %s can never match %s: %s", value.Raw, describeType(p), fix)
	}
	return nil
}

func jsonTypeOf(raw json.RawMessage) string {
	switch raw[0] {
	case '"':
		return schema.String
	case '{':
		return schema.Object
	case '[':
		return schema.Array
	case 't', 'f':
		return schema.Boolean
	}
	if strings.ContainsAny(string(raw), ".eE") {
		return schema.Number
	}
	return schema.Integer
}

func describeType(p schema.Props) string {
	switch p.Type {
	case "":
		return "a value of no single type"
	case schema.Array:
		return "a list"
	case schema.Object, schema.Integer:
		return "an " + p.Type
	}
	return "a " + p.Type
}

// reshape returns n with the JSON type that the markers give it. Where the Go type does not tell the shape, markers
// that fit only one type tell it too.
func reshape(n *schema.Node, list []marker) *schema.Node {
	unknown := n.Type == "" && !n.XIntOrString
	var declared *string
	implied := ""
	for _, m := range list {
		switch value := m.value.(type) {
		case crdmarkers.Type:
			declared = new(string(value))
		case crdmarkers.XIntOrString:
			if unknown {
				return withShape(n, schema.New(intOrString()))
			}
		case crdmarkers.XPreserveUnknownFields:
			if unknown {
				n = withShape(n, n)
			}
		case crdmarkers.Enum:
			if len(value) > 0 && !slices.ContainsFunc(value, func(v any) bool { _, ok := v.(string); return !ok }) {
				implied = schema.String
			}
		case crdmarkers.Pattern, crdmarkers.MinLength, crdmarkers.MaxLength, constantsOf:
			implied = schema.String
		case crdmarkers.Minimum, crdmarkers.Maximum:
			implied = schema.Number
		case crdmarkers.MinItems, crdmarkers.MaxItems, crdmarkers.ListType:
			implied = schema.Array
		case crdmarkers.MinProperties, crdmarkers.MaxProperties, crdmarkers.XEmbeddedResource, crdmarkers.MapType:
			implied = schema.Object
		}
	}
	switch {
	case declared != nil && (*declared != n.Type || unknown) && !n.XIntOrString:
		return withShape(n, shapeOf(*declared))
	case declared == nil && unknown && implied != "":
		return withShape(n, shapeOf(implied))
	}
	return n
}

// shapeOf returns the node of a JSON type whose contents are not known.
func shapeOf(jsonType string) *schema.Node {
	n := schema.New(schema.Props{Type: jsonType})
	if jsonType == "" || jsonType == schema.Object || jsonType == schema.Array {
		return schema.Opened(n, nil)
	}
	return n
}

// withShape returns shape in the place of n, which settles any doubt about n.
func withShape(n, shape *schema.Node) *schema.Node {
	origin := *n.Origin
	origin.Wire = shape.Origin.Wire
	c := shape.Copy()
	c.Description = n.Description
	c.Origin = &origin
	c.Hints.Problem = nil
	c.Hints.Faults = n.Hints.Faults
	return c
}
