package jsonschema

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// keywords are the constraints of a draft-07 schema.
type keywords struct {
	// Type is a string or a list of strings.
	Type   any       `json:"type,omitempty"`
	Format string    `json:"format,omitempty"`
	Enum   []v1.JSON `json:"enum,omitempty"`

	Pattern   string `json:"pattern,omitempty"`
	MinLength *int64 `json:"minLength,omitempty"`
	MaxLength *int64 `json:"maxLength,omitempty"`

	Minimum          *float64 `json:"minimum,omitempty"`
	Maximum          *float64 `json:"maximum,omitempty"`
	ExclusiveMinimum *float64 `json:"exclusiveMinimum,omitempty"`
	ExclusiveMaximum *float64 `json:"exclusiveMaximum,omitempty"`
	MultipleOf       *float64 `json:"multipleOf,omitempty"`

	MinItems    *int64    `json:"minItems,omitempty"`
	MaxItems    *int64    `json:"maxItems,omitempty"`
	UniqueItems bool      `json:"uniqueItems,omitempty"`
	Items       *keywords `json:"items,omitempty"`

	MinProperties        *int64              `json:"minProperties,omitempty"`
	MaxProperties        *int64              `json:"maxProperties,omitempty"`
	Required             []string            `json:"required,omitempty"`
	Properties           map[string]keywords `json:"properties,omitempty"`
	AdditionalProperties *bool               `json:"additionalProperties,omitempty"`

	AllOf []keywords `json:"allOf,omitempty"`
	AnyOf []keywords `json:"anyOf,omitempty"`
	OneOf []keywords `json:"oneOf,omitempty"`
	Not   *keywords  `json:"not,omitempty"`
}

// sharedFormats mean the same to the API server and to JSON Schema. A duration, for one, does not.
var sharedFormats = []string{"date-time", "date", "ipv4", "ipv6"}

// modesAsDecimal widens the maximum of a file mode. One is written 0755, which an editor's YAML 1.2 reads as 755.
var modesAsDecimal = map[float64]float64{0o777: 777, 0o7777: 7777}

// keywordsOf returns the constraints of a node, without those of its children.
func keywordsOf(n *schema.Node) keywords {
	k := valueKeywords(n.Props)
	types := []string{n.Type}
	switch {
	case n.XIntOrString && strings.Contains(n.Pattern, "[KMGTPE]i"):
		types = []string{schema.String, schema.Number} // A quantity may be written 0.5.
	case n.XIntOrString:
		types = []string{schema.String, schema.Integer}
	}
	if n.Nullable {
		types = append(types, "null")
		if k.Enum != nil && !slices.ContainsFunc(k.Enum, func(value v1.JSON) bool { return value.Raw == nil }) {
			k.Enum = append(slices.Clip(k.Enum), v1.JSON{})
		}
	}
	k.Type = types
	if types[0] == "" {
		k.Type = nil
	} else if len(types) == 1 {
		k.Type = types[0]
	}
	if n.Type == schema.Integer && n.Format == "int32" {
		k.Minimum = cmp.Or(k.Minimum, new(float64(math.MinInt32)))
		k.Maximum = cmp.Or(k.Maximum, new(float64(math.MaxInt32)))
	}
	if n.Type == schema.Integer && k.Maximum != nil && modesAsDecimal[*k.Maximum] > 0 {
		k.Maximum = new(modesAsDecimal[*k.Maximum])
	}
	k.UniqueItems = n.ListType() == "set"
	if n.Type == schema.Object && n.Elem == nil && !n.KeepsUnknown() &&
		(n.AdditionalProperties == nil || !n.AdditionalProperties.Allows) {
		k.AdditionalProperties = new(false)
	}
	return k
}

// valueKeywords converts the keywords that may also stand under allOf, anyOf, oneOf and not.
func valueKeywords(p schema.Props) keywords {
	k := keywords{
		Enum: p.Enum, Pattern: portablePattern(p.Pattern), MinLength: p.MinLength, MaxLength: p.MaxLength,
		Minimum: p.Minimum, Maximum: p.Maximum, MultipleOf: p.MultipleOf, MinItems: p.MinItems, MaxItems: p.MaxItems,
		MinProperties: p.MinProperties, MaxProperties: p.MaxProperties, Required: p.Required,
	}
	if slices.Contains(sharedFormats, p.Format) {
		k.Format = p.Format
	}
	if p.ExclusiveMinimum {
		k.Minimum = nil
		k.ExclusiveMinimum = p.Minimum
	}
	if p.ExclusiveMaximum {
		k.Maximum = nil
		k.ExclusiveMaximum = p.Maximum
	}
	if p.Items != nil && p.Items.Schema != nil {
		k.Items = new(valueKeywords(*p.Items.Schema))
	}
	for name, property := range p.Properties {
		if k.Properties == nil {
			k.Properties = map[string]keywords{}
		}
		k.Properties[name] = valueKeywords(property)
	}

	// A branch that says nothing here, such as a format that editors lack, would match every value.
	isEmpty := func(k keywords) bool { return reflect.ValueOf(k).IsZero() }
	branches := func(props ...schema.Props) (converted []keywords) {
		for _, branch := range props {
			converted = append(converted, valueKeywords(branch))
		}
		return converted
	}
	choices := func(props ...schema.Props) []keywords {
		if converted := branches(props...); !slices.ContainsFunc(converted, isEmpty) {
			return converted
		}
		return nil
	}
	k.AllOf = slices.DeleteFunc(branches(p.AllOf...), isEmpty)
	k.AnyOf = choices(p.AnyOf...)
	k.OneOf = choices(p.OneOf...)
	if p.Not != nil {
		if not := choices(*p.Not); not != nil {
			k.Not = &not[0]
		}
	}
	return k
}
