package jsonschema

import (
	"regexp"
	"strings"
	"testing"
)

func TestPortablePattern(t *testing.T) {
	for pattern, want := range map[string]string{
		`^[a-z]+(\.\d{1,3})?$`: `^[a-z]+(\.\d{1,3})?$`,
		`\A[[:alpha:]]+\z`:     `^[A-Za-z]+$`,
		`(?i)^ab?$`:            `^[Aa][Bb]?$`,
		`^(?P<x>a|bc){2,}\-$`:  `^(?:(?:a|bc)){2,}-$`,
		`[^]\-]\Q.*\E`:         `[^\-\]]\.\*`,
		`(?s)a.b`:              `a[\s\S]b`,
		`(?m)^a$`:              ``,
	} {
		if got := portablePattern(pattern); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func FuzzPortablePatternMatchesAlike(f *testing.F) {
	f.Add(`(?i)^k[[:^digit:]]\pL*?\z`, "K-é")
	f.Add(`\A(a|)(?:\x00|\S)+\b`, "a\x00b")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		original, err := regexp.Compile(pattern)
		portable := portablePattern(pattern)
		if err != nil || portable == "" {
			return
		}
		translated, err := regexp.Compile(portable)
		if err != nil && !strings.Contains(err.Error(), "too") || err == nil && translated.MatchString(text) != original.MatchString(text) {
			t.Errorf("%s became %s, which differs on %q: %v", pattern, portable, text, err)
		}
	})
}
