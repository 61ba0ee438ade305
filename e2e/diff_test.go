//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestDiffExamples gives the example of each breaking change to a real server, before and after the upgrade.
func TestDiffExamples(t *testing.T) {
	const item = `items: {type: object, required: [name], properties: {name: {type: string}}}`
	const pair = `type: object, properties: {a: {type: string}, b: {type: string}}`
	fields := []struct{ name, before, after, answer string }{
		{"removed", `{type: string}`, "", "unknown field"},
		{"closed", `{type: object, x-kubernetes-preserve-unknown-fields: true}`, `{` + pair + `}`, "unknown field"},
		{"retyped", `{x-kubernetes-int-or-string: true}`, `{type: string}`, "must be of type string"},
		{"needed", `{` + pair + `}`, `{` + pair + `, required: [a]}`, "Required value"},
		{"undefaulted", `{type: object, required: [a], properties: {a: {type: string, default: x}}}`, `{type: object, required: [a], properties: {a: {type: string}}}`, "Required value"},
		{"nulls", `{type: array, items: {type: string, nullable: true}}`, `{type: array, items: {type: string}}`, "must be of type string"},
		{"choice", `{type: string, enum: [a, b]}`, `{type: string, enum: [a]}`, "Unsupported value"},
		{"address", `{type: string}`, `{type: string, format: ipv4}`, "must be of type ipv4"},
		{"link", `{type: string, pattern: "^https?://.+$"}`, `{type: string, pattern: "^https://.+$"}`, "should match"},
		{"short", `{type: string, pattern: "^v[0-9]+$"}`, `{type: string, pattern: "^v[0-9]+$", maxLength: 8}`, "Too long"},
		{"ratio", `{type: number, maximum: 1}`, `{type: number, maximum: 1, exclusiveMaximum: true}`, "should be less than 1"},
		{"limits", `{type: object, additionalProperties: {type: integer}}`, `{type: object, additionalProperties: {type: integer, minimum: 0}}`, "greater than or equal to 0"},
		{"even", `{type: integer}`, `{type: integer, multipleOf: 2}`, "multiple of 2"},
		{"few", `{type: array, ` + item + `}`, `{type: array, maxItems: 2, ` + item + `}`, "Too many"},
		{"keyed", `{type: array, ` + item + `}`, `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], ` + item + `}`, "Duplicate value"},
		{"either", `{` + pair + `}`, `{` + pair + `, oneOf: [{required: [a]}, {required: [b]}]}`, "one and only one"},
		{"ruled", `{` + pair + `}`, `{` + pair + `, x-kubernetes-validations: [{rule: "!has(self.a) || has(self.b)", message: a needs b}]}`, "a needs b"},
	}
	var before, after []string
	for _, field := range fields {
		if before = append(before, field.name+": "+field.before); field.after != "" {
			after = append(after, field.name+": "+field.after)
		}
	}
	write := func(properties []string) string {
		file := filepath.Join(t.TempDir(), "crd.yaml")
		must(t, os.WriteFile(file, fmt.Appendf(nil, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, required: [owner], properties: {owner: {type: string, format: email}, %s}}}}}}]}
`, strings.Join(properties, ", ")), 0o600))
		return file
	}
	oldFile, newFile := write(before), write(after)

	out, err := run(t, nil, "crdpatch", "diff", oldFile, newFile, "--output=json", "--fail-on=none")
	must(t, err)
	var report struct {
		Findings []struct {
			Path    string
			Example *struct{ Object json.RawMessage }
		}
	}
	must(t, json.Unmarshal([]byte(out), &report))
	examples := map[string][]byte{}
	for _, f := range report.Findings {
		if f.Example != nil {
			examples[strings.FieldsFunc(f.Path, func(r rune) bool { return r == '.' || r == '[' })[1]] = f.Example.Object
		}
	}

	c := startCluster(t)
	create := func(name string) error {
		_, err := c.kubectl(t, examples[name], "create", "--dry-run=server", "--validate=strict", "-f", "-")
		return err
	}
	c.install(t, "-f", oldFile)
	for _, field := range fields {
		if examples[field.name] == nil {
			t.Fatalf("no example for %s in %s", field.name, out)
		}
	}
	// A CRD is served, and an update to it takes hold, a moment after it is stored.
	eventually(t, func() error { return create(fields[0].name) })
	for _, field := range fields {
		if err := create(field.name); err != nil {
			t.Errorf("the old CRD refuses %s: %v", examples[field.name], err)
		}
	}
	c.install(t, "-f", newFile)
	eventually(t, func() error {
		if create(fields[0].name) == nil {
			return fmt.Errorf("the new CRD accepts %s", examples[fields[0].name])
		}
		return nil
	})
	for _, field := range fields {
		if err := create(field.name); err == nil || !strings.Contains(err.Error(), "spec."+field.name) || !strings.Contains(err.Error(), field.answer) {
			t.Errorf("the new CRD answers %s with %v, want %q", examples[field.name], err, field.answer)
		}
	}
}
