package schema

import "math"

// These patterns refuse what Go's parsers do: one such stored value stops a controller from listing its kind.
const (
	// The times also have `format: date-time`, which checks the date and the hour, and lets any letter case, separator
	// and offset through.
	timeStart        = `^[-0-9]{10}T[0-9:]{8}`
	timeZone         = `(Z|[-+]([01][0-9]|2[0-4]):([0-5][0-9]|60))$`
	TimePattern      = timeStart + `([.,][0-9]+)?` + timeZone
	MicroTimePattern = timeStart + `[.,][0-9]{6}` + timeZone

	// `format: duration` also allows days, which Go cannot read. No one term may pass 2562047h, Go's longest.
	hours           = `[01]?[0-9]{1,6}|2[0-4][0-9]{5}|25[0-5][0-9]{4}|256[01][0-9]{3}|25620[0-3][0-9]|256204[0-6]`
	fraction        = `(\.[0-9]*)?`
	DurationPattern = `^[-+]?(0|(2562047h|(` + hours + `)` + fraction + `h|` +
		`[0-9]{1,8}` + fraction + `m|[0-8]?[0-9]{1,9}` + fraction + `s|[0-9]{1,12}` + fraction + `ms|` +
		`[0-9]{1,15}` + fraction + `[uµμ]s|[0-9]{1,18}` + fraction + `ns|\.[0-9]+(h|m|[mnuµμ]?s))+)$`

	QuantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?[0-9]{1,9}))?$`
	// LooseQuantityPattern is controller-gen's, whose exponent may be a fraction.
	LooseQuantityPattern = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|` +
		`([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`
)

// BytesPattern is base64. Unlike `format: byte`, it takes the "" that Go writes for an empty slice.
const BytesPattern = `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`

// Float32AnyOf is the range of a float32. The server compares a whole number with bounds converted to int64, which
// float32's overflow: hence the second branch, which takes every int64.
func Float32AnyOf() []Props {
	return []Props{
		{Minimum: new(-3.4028235e38), Maximum: new(3.4028235e38)},
		{Minimum: new(float64(math.MinInt64)), Maximum: new(9.223372036854775e18)},
	}
}
