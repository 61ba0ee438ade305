package config

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

func loadFrom(t *testing.T, name, text string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return LoadDefault()
}

func TestLoad(t *testing.T) {
	c, err := loadFrom(t, FileName, `kubernetes: "1.30"
examples:
bundles:
  minimal: {budget: 100_000, enabled: yes}
patches:
  - kind: Pet
    set: {maximum: 1.5, format: null}
`)
	if err != nil {
		t.Fatal(err)
	}
	patch := c.Patches[0]
	got := []any{
		c.File, c.Kubernetes, c.Bundles["minimal"].Budget, *c.Bundles["minimal"].Enabled, patch.Kind,
		string(patch.Set["maximum"]), string(patch.Set["format"]), patch.At.String(), c.Position("bundles", "minimal", "kinds").String(),
	}
	want := []any{FileName, "1.30", 100_000, true, "Pet", "1.5", "null", "crdpatch.yaml:6:5", "crdpatch.yaml:4:3"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNothingConfigured(t *testing.T) {
	for name, wantFile := range map[string]string{FileName: FileName, "other.yaml": ""} {
		c, err := loadFrom(t, name, "# nothing yet\n")
		if err != nil || c.Position("out") != (diag.Position{File: wantFile}) {
			t.Errorf("%s: got %+v, %v", name, c, err)
		}
	}
}

func mistakesIn(t *testing.T, err error) []string {
	t.Helper()
	usage, ok := errors.AsType[*diag.UsageError](err)
	if !ok {
		t.Fatalf("got %v, want a usage error", err)
	}
	var lines []string
	for _, f := range usage.Findings {
		lines = append(lines, strings.TrimSpace(strings.TrimPrefix(f.String(), FileName+":")+" "+f.Hint))
	}
	return lines
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string][]string{
		`Packages: [a]
kubernetes: 1.30
labels: {a: 1.10, b: }
examples: examples
out: a
out: b
bundles:
  full: {budget: 0, enabeld: true}
  minimal: {budget: 1MB}
patches:
  - optinal: [a]
    depth: 1.5
---
out: c
`: {
			`1:1: error: unknown key "Packages" [config] did you mean "packages"?`,
			`2:1: error: kubernetes must be text, not a decimal number [config] put the value in quotes: without them YAML reads it as 1.3`,
			`3:10: error: labels.a must be text, not a decimal number [config] put the value in quotes: without them YAML reads it as 1.1`,
			`3:19: error: labels.b must be text, not empty [config]`,
			`4:1: error: examples must be a list, not text [config] put the value in [brackets], or start each item with "- "`,
			`6:1: error: the key "out" replaces the one on line 5 [config] remove one of them`,
			`8:10: error: bundles.full.budget must be a positive number of bytes, not 0 [config]`,
			`8:21: error: unknown key "enabeld" [config] did you mean "enabled"?`,
			`9:13: error: bundles.minimal.budget must be a whole number, not text [config]`,
			`11:5: error: unknown key "optinal" [config] did you mean "optional"?`,
			`12:5: error: patches[0].depth must be a whole number, not a decimal number [config]`,
			`14:1: error: the configuration must be one document [config] remove the "---" above this line`,
		},
		"kubernetes: latest":       {`1:1: error: kubernetes must be a version such as "1.30", not "latest" [config]`},
		"maxDescriptionLength: -1": {`1:1: error: maxDescriptionLength must not be negative [config]`},
		"- a":                      {`1:1: error: the configuration must be a map, not a list [config]`},
		"out: a\nout: b: c":        {`2: error: invalid YAML: mapping values are not allowed in this context [config]`},
	} {
		_, err := loadFrom(t, FileName, text)
		if diff := cmp.Diff(want, mistakesIn(t, err)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWrongFile(t *testing.T) {
	_, misnamed := loadFrom(t, "crdpatch.yml", "out: a")
	_, missing := Load("missing.yaml")
	for want, err := range map[string]error{"crdpatch.yml: error: the configuration is read only from": misnamed, "missing.yaml: error: cannot read": missing} {
		if got := mistakesIn(t, err); !strings.HasPrefix(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
