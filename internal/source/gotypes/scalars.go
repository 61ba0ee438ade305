package gotypes

import (
	"fmt"
	"go/types"
	"math"
	"strconv"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// integerRange returns the values of an integer type, as on a 64-bit machine.
func integerRange(t *types.Basic) (lowest int64, highest uint64) {
	bits := 8 * types.SizesFor("gc", "amd64").Sizeof(t)
	if t.Info()&types.IsUnsigned != 0 {
		return 0, math.MaxUint64 >> (64 - bits)
	}
	return -1 << (bits - 1), 1<<(bits-1) - 1
}

// basicNode bounds numbers to what Go can decode: the server does not enforce `format: int32`, and one stored value
// that overflows stops a controller from listing its kind.
func basicNode(t *types.Basic) *schema.Node {
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return wire(schema.Props{Type: schema.Boolean})
	case info&types.IsString != 0:
		return wire(schema.Props{Type: schema.String})
	case t.Kind() == types.Float32:
		return wire(schema.Props{Type: schema.Number, AnyOf: schema.Float32AnyOf()})
	case info&types.IsFloat != 0:
		return wire(schema.Props{Type: schema.Number})
	case info&types.IsInteger == 0:
		return unsupported("JSON cannot carry a %s", t)
	}
	props := schema.Props{Type: schema.Integer}
	switch t.Kind() {
	case types.Int32:
		props.Format = "int32"
	case types.Int64, types.Uint32, types.Uint64:
		props.Format = "int64"
	}
	lowest, highest := integerRange(t)
	if lowest > math.MinInt64 {
		props.Minimum = new(float64(lowest))
	}
	if highest < math.MaxInt64 {
		props.Maximum = new(float64(highest))
	}
	return wire(props)
}

// quotedNode is the schema of a field with the string option.
func quotedNode(t *types.Basic) *schema.Node {
	props := schema.Props{Type: schema.String}
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		props.Enum = []v1.JSON{{Raw: []byte(`"true"`)}, {Raw: []byte(`"false"`)}}
	case info&types.IsString != 0:
		props.Pattern = `^"([^"\\]|\\.)*"$`
	case info&types.IsFloat != 0:
		props.Pattern = `^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
	case info&types.IsInteger != 0:
		lowest, highest := integerRange(t)
		props.Pattern = "^(" + digitsUpTo(highest) + ")$"
		if lowest < 0 {
			props.Pattern = fmt.Sprintf("^(-?(%s)|%d)$", digitsUpTo(highest), lowest)
		}
	default:
		return basicNode(t)
	}
	return wire(props)
}

// digitsUpTo returns a regular expression for the numbers from 0 to limit, which has at least two digits.
func digitsUpTo(limit uint64) string {
	digits := strconv.FormatUint(limit, 10)
	choices := []string{fmt.Sprintf("[0-9]{1,%d}", len(digits)-1)}
	for i, digit := range digits {
		if digit > '0' {
			choices = append(choices, fmt.Sprintf("%s[0-%c][0-9]{%d}", digits[:i], digit-1, len(digits)-i-1))
		}
	}
	return strings.Join(append(choices, digits), "|")
}

// integerKeysRule refuses the keys that Go cannot decode. A key that is no number fails the conversion.
func integerKeysRule(t *types.Basic) v1.ValidationRules {
	lowest, highest := integerRange(t)
	rule := fmt.Sprintf("self.all(k, uint(k) <= %du)", highest)
	if lowest < 0 {
		rule = fmt.Sprintf("self.all(k, int(k) >= %d && int(k) <= %d)", lowest, highest)
	}
	return v1.ValidationRules{{
		Rule: rule, Message: fmt.Sprintf("each key must be an integer from %d to %d", lowest, highest),
	}}
}
