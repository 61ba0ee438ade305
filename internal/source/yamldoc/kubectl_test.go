package yamldoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kjson "k8s.io/apimachinery/pkg/util/json"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// readAsKubectl returns what a server would decode from kubectl's requests for text.
func readAsKubectl(text string) ([]any, error) {
	var values []any
	decoder := kyaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096)
	for {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		if len(raw) == 0 || string(raw) == "null" {
			continue
		}
		var held, received any
		if err := kjson.Unmarshal(raw, &held); err != nil {
			return nil, err
		}
		sent, err := kjson.Marshal(held)
		if err != nil {
			return nil, err
		}
		if err := kjson.Unmarshal(sent, &received); err != nil {
			return nil, err
		}
		values = append(values, received)
	}
}

func valuesOf(documents []*Document) []any {
	var values []any
	for _, d := range documents {
		values = append(values, d.Value)
	}
	return values
}

func agreeWithKubectl(t *testing.T, text string) {
	t.Helper()
	want, err := readAsKubectl(text)
	documents, findings := Parse("f", []byte(text))
	if findings.HasErrors() != (err != nil) {
		t.Errorf("%q: we say %v, kubectl says %v", text, findings, err)
	} else if diff := cmp.Diff(want, valuesOf(documents)); err == nil && diff != "" {
		t.Errorf("%q (-kubectl +ours):\n%s", text, diff)
	}
}

func TestScalarsAgreeWithKubectl(t *testing.T) {
	scalars := strings.FieldsSeq(`y Y yes Yes YES yEs n N no No NO on On ON off Off OFF true True TRUE tRue false False
		~ null Null NULL nil 0 -0 +1 0644 0o644 -0o7 0b101 -0b11 0x1F 089 1_000 1__0 _1 1:30 1e3 1E-3 1e 1.0 1.30 -0.0 .5 5. +.5
		1e21 1e999 1.2345678901234567e18 9223372036854775807 9223372036854775808 18446744073709551616 -9223372036854775809
		.inf -.inf +.Inf .nan 2001-12-14 2001-12-14T21:59:43.10Z 2001-1-2t3:4:5Z = < 1.2.3 0x 1d é 😀 - +`)
	for s := range scalars {
		for _, form := range []string{
			"k: %s", "k: '%s'", `k: "%s"`, "k: |\n  %s", "k: >-\n  %s\n", "%s: v", "'%s': v", "k: [%s ]",
			"k: !!str %s", "k: !!int %s", "k: !!bool %s", "k: !!float %s", "k: !custom %s", "a: &x %s\n*x : *x",
		} {
			agreeWithKubectl(t, fmt.Sprintf(form, s))
		}
	}
}

var streams = []string{
	"", "\n", "# comment", "---", "---\n---\n", "--- # comment\na: 1\n---\n\n---\nb: 2\n---\n", "a: 1\n...\n---\nb: 2",
	"--- a: 1", "----\na: 1", "%YAML 1.1\n---\na: 1", "a: |\n  x\n  ---\n  y\n", "a: 1\r\nb: |\r\n  x\r\n  y\r\n---\r\nc: 2\r\n",
	"a:\nb: {}\nc: []", "- 1\n- [2]", "text", "a: 1\na: 2", "a: !!binary aGk=", "a: !!binary /w==", "a: !!binary '*'", "a: <<", "'<<': 1",
	"? [a]\n: 1", "a: {{b}}", "a: [", "a: 'x", "a:\n\tb: 1", "a: *x", "a: &x [*x]", "a: &x 1\n---\nb: *x", "a: \x01",
	"a: &a {p: 1, q: 2}\nb: {<<: *a, p: 3}\nc: {p: 3, <<: *a}\nd: {<<: [{p: 4}, *a]}\ne: {<<: *a, <<: {q: 5}}",
	"a: {<<: 1}", "a: {<<: [1]}", "a: {<<: ~}", "a: {<<: []}", "a: &l [{p: 1}]\nb: {<<: *l}",
	`{"a": 1.0, "b": "\ud83d\ude00\/", "c": [null, true, -0, 1e2, 0.5, 12345678901234567890], "yes": "no", "<<": {"d": 1}}`,
	"\n\t{\n\t\"a\":\t1\n}\n", `{"a":1}{"b":2}` + "\n" + `{"c":3}`, `{"a":1}{"b":2}{"c"`, `{"a":1,"a":2}`, `{"a":1`, `{"a":}`, `{"a" 1}`,
	`{"a": 1e999}`, "{a: yes}", `{"a": 1,}`, "{\"a\":1}\n---\n{\"b\":2}\n---\nc: 3", `[{"a": 1}]`, `{"` + strings.Repeat("k", 2000) + `": 1}`,
}

func TestStreamsAgreeWithKubectl(t *testing.T) {
	for _, text := range streams {
		agreeWithKubectl(t, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range streams {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents, findings := Parse("f", []byte(text))
		if _, err := json.Marshal(valuesOf(documents)); err != nil {
			t.Errorf("not JSON: %v", err)
		}
		for _, finding := range findings {
			if finding.Line < 1 {
				t.Errorf("no line: %v", finding)
			}
		}
	})
}
