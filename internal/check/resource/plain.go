package resource

import (
	"encoding/json"
	"math"
	"reflect"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// plainKeywords are the common ones whose meaning leaves no room for doubt.
var plainKeywords = []string{
	"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern", "enum", "format", "anyOf",
	"x-kubernetes-int-or-string",
}

// plainCheck returns a test that is true only for a string, an integer or a list that surely meets the keywords. It is
// nil if they are not all plain. The server's validator builds itself anew for each value.
func plainCheck(k *schema.Keywords) func(value any) bool {
	isOther := func(e schema.Entry) bool {
		return !slices.Contains(typeKeywords, e.Key) && !slices.Contains(plainKeywords, e.Key)
	}
	isWhole := func(bound *float64) bool {
		return bound == nil || *bound == math.Trunc(*bound) && math.Abs(*bound) <= math.MaxInt32+1
	}
	hasOtherChoices := k.AnyOf != nil && (!k.XIntOrString || !reflect.DeepEqual(k.AnyOf, schema.IntOrStringAnyOf()))
	pattern, err := regexp.Compile(k.Pattern)
	if slices.ContainsFunc(k.Entries(), isOther) || !isWhole(k.Minimum) || !isWhole(k.Maximum) || hasOtherChoices ||
		err != nil {
		return nil
	}
	words := map[string]bool{}
	for _, value := range k.Enum {
		var word any
		_ = json.Unmarshal(value.Raw, &word) // Any other value matches no string.
		if word, isString := word.(string); isString {
			words[word] = true
		}
	}
	return func(value any) bool {
		switch value := value.(type) {
		case string:
			return (k.Type == schema.String || k.XIntOrString) && k.Format == "" && (k.Enum == nil || words[value]) &&
				within(int64(utf8.RuneCountInString(value)), k.MinLength, k.MaxLength) && pattern.MatchString(value)
		case int64:
			isSmall := value >= math.MinInt32 && value <= math.MaxInt32
			return (k.Type == schema.Integer || k.XIntOrString) && isSmall && k.Enum == nil &&
				(k.Format == "" || k.Type == schema.Integer && (k.Format == "int32" || k.Format == "int64")) &&
				within(float64(value), k.Minimum, k.Maximum)
		case []any:
			return k.Type == schema.Array && k.Format == "" && k.Enum == nil &&
				within(int64(len(value)), k.MinItems, k.MaxItems)
		}
		return false
	}
}

func within[N int64 | float64](n N, least, most *N) bool {
	return (least == nil || n >= *least) && (most == nil || n <= *most)
}
