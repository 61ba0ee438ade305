package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
)

// Tighten returns the keywords that demand both base and over. Bounds stay on the node itself, because the server's
// CEL cost estimate does not look under allOf. Where two keywords cannot both hold, such as defaults, over wins.
func Tighten(base, over Props) (Props, error) {
	p := base
	p.Type = cmp.Or(over.Type, base.Type)
	p.Title = cmp.Or(over.Title, base.Title)
	p.Format = cmp.Or(over.Format, base.Format)
	p.Default = cmp.Or(over.Default, base.Default)
	p.Example = cmp.Or(over.Example, base.Example)
	p.ExternalDocs = cmp.Or(over.ExternalDocs, base.ExternalDocs)
	p.XMapType = cmp.Or(over.XMapType, base.XMapType)
	p.XPreserveUnknownFields = cmp.Or(over.XPreserveUnknownFields, base.XPreserveUnknownFields)
	p.Nullable = base.Nullable || over.Nullable
	p.UniqueItems = base.UniqueItems || over.UniqueItems
	p.XEmbeddedResource = base.XEmbeddedResource || over.XEmbeddedResource
	p.XIntOrString = base.XIntOrString || over.XIntOrString
	if over.XListType != nil && (over.XListMapKeys != nil || *over.XListType != "map") {
		p.XListMapKeys = over.XListMapKeys
	}
	p.XListType = cmp.Or(over.XListType, base.XListType)

	p.MinLength = tighter(base.MinLength, over.MinLength, 1)
	p.MaxLength = tighter(base.MaxLength, over.MaxLength, -1)
	p.MinItems = tighter(base.MinItems, over.MinItems, 1)
	p.MaxItems = tighter(base.MaxItems, over.MaxItems, -1)
	p.MinProperties = tighter(base.MinProperties, over.MinProperties, 1)
	p.MaxProperties = tighter(base.MaxProperties, over.MaxProperties, -1)
	p.Minimum, p.ExclusiveMinimum = tighterLimit(base.Minimum, base.ExclusiveMinimum, over.Minimum,
		over.ExclusiveMinimum, 1)
	p.Maximum, p.ExclusiveMaximum = tighterLimit(base.Maximum, base.ExclusiveMaximum, over.Maximum,
		over.ExclusiveMaximum, -1)

	// A node has room for one pattern and one divisor.
	p.Pattern = cmp.Or(over.Pattern, base.Pattern)
	p.MultipleOf = cmp.Or(over.MultipleOf, base.MultipleOf)
	if base.Pattern != "" && base.Pattern != p.Pattern {
		p.AllOf = append(slices.Clip(p.AllOf), Props{Pattern: base.Pattern})
	}
	if base.MultipleOf != nil && *base.MultipleOf != *p.MultipleOf {
		p.AllOf = append(slices.Clip(p.AllOf), Props{MultipleOf: base.MultipleOf})
	}

	p.XValidations = slices.Clone(over.XValidations)
	for _, rule := range base.XValidations {
		if !slices.ContainsFunc(over.XValidations, func(r v1.ValidationRule) bool { return r.Rule == rule.Rule }) {
			p.XValidations = append(p.XValidations, rule)
		}
	}
	if over.Enum != nil {
		p.Enum = slices.DeleteFunc(slices.Clone(over.Enum), func(value v1.JSON) bool {
			return base.Enum != nil && !slices.ContainsFunc(base.Enum, func(b v1.JSON) bool {
				return string(b.Raw) == string(value.Raw)
			})
		})
		if len(p.Enum) == 0 {
			return base, errors.New("the enum has no value in common with the enum of its type")
		}
	}
	if err := errors.Join(crossed("minimum", p.Minimum, "maximum", p.Maximum),
		crossed("minLength", p.MinLength, "maxLength", p.MaxLength),
		crossed("minItems", p.MinItems, "maxItems", p.MaxItems),
		crossed("minProperties", p.MinProperties, "maxProperties", p.MaxProperties)); err != nil {
		return base, err
	}
	return p, nil
}

// tighter returns the greater bound for a direction of 1, and the lesser for -1.
func tighter[T cmp.Ordered](a, b *T, direction int) *T {
	if a == nil || b != nil && cmp.Compare(*b, *a) == direction {
		return b
	}
	return a
}

func tighterLimit(
	base *float64, baseExclusive bool, over *float64, overExclusive bool, direction int,
) (*float64, bool) {
	switch {
	case over == nil || base != nil && *base == *over:
		return base, baseExclusive || overExclusive
	case tighter(base, over, direction) == over:
		return over, overExclusive
	}
	return base, baseExclusive
}

func crossed[T cmp.Ordered](lowName string, low *T, highName string, high *T) error {
	if low != nil && high != nil && *low > *high {
		return fmt.Errorf("%s %v is above %s %v, so no value can match", lowName, *low, highName, *high)
	}
	return nil
}
