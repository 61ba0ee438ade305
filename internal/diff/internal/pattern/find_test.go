package pattern_test

import (
	"errors"
	"math"
	"regexp"
	"testing"

	"github.com/crdpatch/crdpatch/internal/diff/internal/pattern"
)

func TestFind(t *testing.T) {
	const unbounded = math.MaxInt64
	for _, test := range []struct {
		query pattern.Query
		want  string
		err   error
	}{
		{pattern.Query{MinLength: 3, MaxLength: 5}, "aaa", nil},
		{pattern.Query{Match: `^[0-9]+(ms|s)$`, MinLength: 4, MaxLength: unbounded}, "00ms", nil},
		{pattern.Query{Match: `^https?://`, Avoid: `^https://`, MaxLength: unbounded}, "http://", nil},
		{pattern.Query{Match: `^(?i)k$`, Avoid: `^[kK]$`, MaxLength: unbounded}, "\u212a", nil},
		{pattern.Query{Match: `^[a-z]+$`, Avoid: `^[a-z0-9]*$`, MaxLength: unbounded}, "", pattern.ErrNone},
		{pattern.Query{Match: `^a{1,3}$`, MinLength: 4, MaxLength: unbounded}, "", pattern.ErrNone},
		{pattern.Query{Match: `^[ab]*a[ab]{30}$`, Avoid: `^[ab]*$`, MaxLength: unbounded}, "", pattern.ErrTooLarge},
		{pattern.Query{MinLength: 1 << 40, MaxLength: unbounded}, "", pattern.ErrTooLarge},
	} {
		if got, err := pattern.Find(test.query); got != test.want || !errors.Is(err, test.err) {
			t.Errorf("%+v: got %q, %v; want %q, %v", test.query, got, err, test.want, test.err)
		}
	}
	if _, err := pattern.Find(pattern.Query{Match: "(", MaxLength: 1}); err == nil || errors.Is(err, pattern.ErrNone) {
		t.Errorf("a malformed expression gave %v", err)
	}
}

// TestFindAgreesWithRegexp compares each answer with a trial of all short strings.
func TestFindAgreesWithRegexp(t *testing.T) {
	expressions := []string{`a`, `^a`, `a$`, `^$`, `^a*$`, `^[ab]+$`, `(?i)^a+$`, `\ba\b`, `\Ba`, `(?m)^b$`, `^.*$`, `(?s)^.{2}$`, `^(a|ab)(b|-)?$`, `[^a]`, `\pL\z`}
	short := []string{""}
	for i := 0; len(short[i]) < 4; i++ {
		for _, r := range "abA-\n" {
			short = append(short, short[i]+string(r))
		}
	}
	for _, match := range expressions {
		for _, avoid := range expressions {
			wanted, unwanted := regexp.MustCompile(match), regexp.MustCompile(avoid)
			fits := func(s string) bool { return s != "" && wanted.MatchString(s) && !unwanted.MatchString(s) }
			got, err := pattern.Find(pattern.Query{Match: match, Avoid: avoid, MinLength: 1, MaxLength: 4})
			if err == nil && !fits(got) || err != nil && !errors.Is(err, pattern.ErrNone) {
				t.Errorf("%s but not %s: got %q, %v", match, avoid, got, err)
			}
			for _, s := range short {
				if fits(s) && (err != nil || len([]rune(got)) > len(s)) {
					t.Fatalf("%s but not %s: got %q, %v; missed %q", match, avoid, got, err, s)
				}
			}
		}
	}
}
