package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

func parseOne(t *testing.T, text string) *Document {
	t.Helper()
	documents, findings := Parse("f", []byte(text))
	if len(documents) != 1 || len(findings) > 0 {
		t.Fatalf("got %d documents and %v", len(documents), findings)
	}
	return documents[0]
}

func TestEncodings(t *testing.T) {
	for _, text := range []string{"# é\r\na: 😀\r\n", "\r\n{\"a\": \"😀\"}"} {
		for _, e := range []encoding.Encoding{
			unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			saved, err := e.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			if d := parseOne(t, saved); d.Text("a") != "😀" || d.Position("a").Line != 2 {
				t.Errorf("%v: got %v at %v", e, d.Value, d.Position("a"))
			}
		}
	}
}

func TestPosition(t *testing.T) {
	const block = "# top\n---\nbase: &b\n  p: 1\nlist:\n- <<: *b\n  q.r: {s: 1}\n  q: 2\n"
	const json = "{\"é\": 1, \"list\": [\n  {\"p\": 1}, 2]}"
	for _, c := range []struct{ text, field, want string }{
		{block, "", "f:3:1"},
		{block, "list[0]", "f:6:3"},
		{block, "list[0].p", "f:4:3"},
		{block, "list[0].q", "f:8:3"},
		{block, "list[0].q.r.s", "f:7:9"},
		{block, "list[0][q.r].s", "f:7:9"},
		{block, "list[7].p", "f:5:1"},
		{block, "base.missing.deeper", "f:3:1"},
		{json, "list", "f:1:10"},
		{json, "list[0].p", "f:2:4"},
		{json, "list[1]", "f:2:13"},
	} {
		d := parseOne(t, c.text)
		if got := d.Position(append(d.Steps(c.field), "missing", 9)...).String(); got != c.want {
			t.Errorf("%s is at %s, want %s", c.field, got, c.want)
		}
	}
}

func TestLists(t *testing.T) {
	documents, _ := Parse("f", []byte(`kind: List
items:
- kind: A
- apiVersion: v1
  kind: PodList
  items: [{}]
- {kind: List, items: null}
- {kind: AllowList, spec: {}}
`))
	var got []string
	for _, d := range documents {
		got = append(got, fmt.Sprint(d.Position(), " ", d.Value))
	}
	want := []string{"f:3:3 map[kind:A]", "f:6:11 map[apiVersion:v1 kind:Pod]", "f:8:3 map[kind:AllowList spec:map[]]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBrokenDocumentSparesTheOthers(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	for name, c := range map[string]struct {
		text, code string
		line       int
	}{
		"indentation":      {"a:\n  b:\n    c: 1\n    d: 2\n   e: 3\n", CodeSyntax, 5},
		"colon":            {"a: 1\nb: c: d\n", CodeSyntax, 2},
		"no colon":         {"a: 1\nb\nc: 2\n", CodeSyntax, 2},
		"tab":              {"a: 1\nb: c\n\td: 1\n", CodeSyntax, 3},
		"open quote":       {"a: 1\nb: 'c\nd: 1\n", CodeSyntax, 2},
		"open list":        {"a: 1\nb: [c\n", CodeSyntax, 2},
		"unknown anchor":   {"a: 1\nb: *c\n", CodeSyntax, 2},
		"control":          {"a: 1\nb: \x1b\n", CodeSyntax, 2},
		"template":         {"a: 1\nb: {{c}}\n", CodeSyntax, 2},
		"left of the root": {"  a: 1\n  b: 2\nc: 3\n", CodeSyntax, 3},
		"deep":             {"a: 1\nb: " + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth) + "\n", CodeLimit, 2},
		"very deep":        {strings.Repeat("[", 1<<20) + "\n", CodeLimit, 1},
		"many aliases":     {laughs, CodeLimit, 18},
		"long aliases":     {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 70) + "]\n", CodeLimit, 2},
	} {
		documents, findings := Parse("f", []byte("first: 1\n---\n"+c.text+"---\nlast: 1\n"))
		if len(documents) != 2 || len(findings) != 1 || findings[0].Code != c.code || findings[0].Line != 2+c.line {
			t.Errorf("%s: got %d documents and %v, want %s on line %d", name, len(documents), findings, c.code, 2+c.line)
		}
	}
}

func TestFindings(t *testing.T) {
	for text, want := range map[string]string{
		"a: &a\n  b: 1\n  b: 2\nc: {<<: *a, b: 3}": `[f:3:3: warning: the key "b" replaces the one on line 2 [duplicate-key]]`,
		"{\"a\": 1,\n \"a\": 2}":                   `[f:2:2: warning: the key "a" replaces the one on line 1 [duplicate-key]]`,
		"{\n\"a\": 1\n\"b\": 2}":                   `[f:3: error: invalid YAML: did not find expected ',' or '}' [syntax]]`,
		"{}\n{}\n{\"a\": x}":                       `[f:3:7: error: invalid JSON: invalid character 'x' looking for beginning of value [syntax]]`,
		"a: 1\n--- b":                              `[f:2: error: only a comment may follow "---" on its line [syntax]]`,
		strings.Repeat(`{"a":`, 1<<20):             `[f:1: error: maps and lists are nested more than 1,000 deep [input-limit]]`,
		strings.Repeat(" ", MaxBytes+1):            `[f: error: the file is larger than 67,108,864 bytes [input-limit]]`,
	} {
		if _, findings := Parse("f", []byte(text)); fmt.Sprint(findings) != want {
			t.Errorf("got  %v\nwant %s", findings, want)
		}
	}
}

func TestTheCauseIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\nb: caf\xe9\n":       "f:2: error: this line is not UTF-8",
		"{\n\n\"b\": \"caf\xe9\"}": "f:3: error: this line is not UTF-8",
		"a:\n\tb: 1\n":             "indented with a tab",
		"```yaml\na: 1\n```\n":     "Markdown fence",
		"a:\u00a01\nb: 2\n":        "no-break space",
	} {
		if _, findings := Parse("f", []byte(text)); !strings.Contains(fmt.Sprint(findings), want) {
			t.Errorf("%q: got %v, want %q", text, findings, want)
		}
	}
}
