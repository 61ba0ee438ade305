package schema_test

import (
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func TestPatternsAgreeWithGo(t *testing.T) {
	randomTime := func(r *schematest.Random) time.Time {
		return time.Unix(r.Int64N(250e9), r.Int64N(1e9)).In(time.FixedZone("", 900*(r.IntN(100)-50)))
	}
	// A random number of digits, so that small values are as likely as large ones.
	randomInt := func(r *schematest.Random) int64 {
		return schematest.Pick(r, r.Int64()>>r.IntN(63), -r.Int64()>>r.IntN(63), math.MaxInt64, math.MinInt64)
	}
	for name, test := range map[string]struct {
		pattern, format string
		value           func(*schematest.Random) any
		empty           func() any
	}{
		"time.Time": {schema.TimePattern, "date-time", func(r *schematest.Random) any { return randomTime(r) }, func() any { return new(time.Time) }},
		"Time": {
			schema.TimePattern, "date-time",
			func(r *schematest.Random) any { return metav1.NewTime(randomTime(r)) }, func() any { return new(metav1.Time) },
		},
		"MicroTime": {
			schema.MicroTimePattern, "date-time",
			func(r *schematest.Random) any { return metav1.NewMicroTime(randomTime(r)) }, func() any { return new(metav1.MicroTime) },
		},
		"Duration": {
			schema.DurationPattern, "",
			func(r *schematest.Random) any { return metav1.Duration{Duration: time.Duration(randomInt(r))} }, func() any { return new(metav1.Duration) },
		},
		"Quantity": {
			schema.QuantityPattern, "",
			func(r *schematest.Random) any {
				q := resource.NewScaledQuantity(randomInt(r), resource.Scale(r.IntN(30)-9))
				q.Format = schematest.Pick(r, resource.BinarySI, resource.DecimalSI, resource.DecimalExponent)
				return q
			},
			func() any { return new(resource.Quantity) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			pattern := regexp.MustCompile(test.pattern)
			accepts := func(text string) bool {
				return pattern.MatchString(text) && (test.format == "" || strfmt.Default.Validates(test.format, text))
			}
			verdicts := map[bool]int{}
			random := schematest.NewRandom(1)
			for range 20_000 {
				data, err := json.Marshal(test.value(random))
				text := strings.Trim(string(data), `"`)
				if err != nil || !accepts(text) {
					t.Fatalf("Go writes %s, which is refused: %v", data, err)
				}
				text = damaged(random, text)
				verdicts[accepts(text)]++
				if err := json.Unmarshal([]byte(`"`+text+`"`), test.empty()); err != nil && accepts(text) && !isSumOfTerms(text) {
					t.Fatalf("%q is accepted, and Go cannot read it: %v", text, err)
				}
			}
			if verdicts[true] < 500 || verdicts[false] < 500 {
				t.Errorf("too one-sided: %v", verdicts)
			}
		})
	}
}

// damaged returns text with a character replaced, added or removed.
func damaged(r *schematest.Random, text string) string {
	const characters = "0123456789012345.,:+-tTzZeEihmsdnuKM "
	runes, at := []rune(text), r.IntN(len([]rune(text)))
	added := schematest.Pick(r, "", string(characters[r.IntN(len(characters))]), string(characters[r.IntN(len(characters))]))
	return string(runes[:at]) + added + string(runes[at+r.IntN(2):])
}

var term = regexp.MustCompile(`[0-9.]+[a-zµ]+`)

// isSumOfTerms is true of a duration whose terms Go reads one by one. No pattern can add them up.
func isSumOfTerms(text string) bool {
	terms := term.FindAllString(text, -1)
	for _, one := range terms {
		if _, err := time.ParseDuration(one); err != nil {
			return false
		}
	}
	return len(terms) > 1 && strings.Join(terms, "") == strings.TrimLeft(text, "+-")
}
