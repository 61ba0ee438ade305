package diff

import (
	"math"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// exactIntegers is where a float64 stops holding every integer.
const exactIntegers = 1 << 53

func showLimit(limit *float64, exclusive bool) string {
	if limit != nil && exclusive {
		return number(limit) + " exclusive"
	}
	return number(limit)
}

// jsonNumber returns a number as the server's decoder has it.
func jsonNumber(x float64) any {
	if x == math.Trunc(x) && x >= math.MinInt64 && x < math.MaxInt64 {
		return int64(x)
	}
	return x
}

// limitTrials returns the numbers around some limits, the roundest first. They include the outermost integer and the
// outermost fraction that each limit admits, which the server judges differently: it truncates a limit to compare it
// with an integer.
func limitTrials(n *schema.Node, limits ...*float64) []any {
	var round, fine []any
	for _, limit := range limits {
		if limit == nil {
			continue
		}
		x := *limit
		near := []float64{math.Trunc(x), math.Trunc(x) - 1, math.Trunc(x) + 1}
		if step := n.MultipleOf; step != nil && *step > 0 {
			multiple := math.Trunc(x / *step) * *step
			near = append(near, multiple, multiple-*step, multiple+*step)
		}
		for i, y := range append(near, x, x-0.5, x+0.5, math.Nextafter(x, math.Inf(1)),
			math.Nextafter(x, math.Inf(-1))) {
			switch {
			case math.IsInf(y, 0) || math.IsNaN(y):
			case y != math.Trunc(y) && !admitsType(n, schema.Number):
			case i < len(near):
				round = append(round, jsonNumber(y))
			default:
				fine = append(fine, jsonNumber(y))
			}
		}
		if whole, ok := jsonNumber(x).(int64); ok && math.Abs(x) >= exactIntegers {
			fine = append(fine, whole-1, whole+1)
		}
	}
	return append(round, fine...)
}

// dividesOldValues reports whether every old number is a multiple of the new multipleOf. It trusts only whole divisors:
// the server truncates any other to divide an integer.
func dividesOldValues(p *pair) bool {
	if !p.shareType(schema.Integer) {
		return true
	}
	step := 1.0
	divisor := *p.after.MultipleOf
	if p.before.MultipleOf != nil {
		step = *p.before.MultipleOf
	} else if admitsType(p.before, schema.Number) {
		return false
	}
	return divisor >= 1 && divisor == math.Trunc(divisor) && math.Mod(step, divisor) == 0
}

// narrowsNumbers reports whether the new format has a range that the old numbers can leave.
func narrowsNumbers(p *pair) bool {
	limit, narrow := map[string]float64{"int32": math.MaxInt32, "float": math.MaxFloat32}[enforcedFormat(p.after)]
	if !narrow || p.before.Type == schema.Integer && p.after.Format == "float" {
		return false
	}
	return p.before.Minimum == nil || p.before.Maximum == nil || *p.before.Minimum < -limit-1 ||
		*p.before.Maximum > limit
}
