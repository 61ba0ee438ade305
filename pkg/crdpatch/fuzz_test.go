package crdpatch_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
)

// FuzzPatch takes CRD bytes to every output that is quick to make. It must not panic, name a file outside its folder,
// or write what cannot be read.
func FuzzPatch(f *testing.F) {
	for _, spec := range []string{
		`{type: object, properties: {metadata: {type: object}, next: {}, any: {type: array}}, required: [next]}`,
		`{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {type: string}}}}`,
		`{type: object, default: {a: 1}, properties: {a: {type: integer, enum: [1, null], minimum: 1e3}}, x-kubernetes-validations: [{rule: "self.a > 0", fieldPath: .a}]}`,
		`{type: object, x-kubernetes-embedded-resource: true, additionalProperties: true, oneOf: [{required: [a]}], not: {items: [{}]}}`,
		`{type: object, properties: {"[*]": {type: string, pattern: "(?i)\\z"}, "": {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}}}`,
		`{type: object, properties: {a: {type: object, properties: {b: {type: string, description: "` + strings.Repeat("Text. ", 200) + `"}}}}}`,
	} {
		f.Add(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ps.e.com}, spec: {group: e.com, scope: Cluster, ` +
			`names: {kind: P, plural: ps}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + spec + `}}}}]}}`)
	}
	out := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		input := filepath.Join(t.TempDir(), "in.yaml")
		if err := os.WriteFile(input, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		cfg := &crdpatch.Config{Docs: "api.md", Bundles: map[string]config.Bundle{"minimal": {Budget: 700}}}
		api, err := crdpatch.FromFiles(t.Context(), cfg, input)
		if err != nil {
			return
		}
		outputs, err := api.Plan(t.Context(), crdpatch.PlanOptions{Out: out})
		if err != nil || outputs.Findings.HasErrors() {
			return
		}
		for _, file := range outputs.Files {
			if name, err := filepath.Rel(out, file.Path); err != nil || !filepath.IsLocal(name) {
				t.Errorf("would write %s", file.Path)
			}
			if strings.HasSuffix(file.Path, ".json") && !json.Valid(file.Data) {
				t.Errorf("%s is not JSON:\n%s", file.Path, file.Data)
			}
			if file.Shared && !bundle.IsKustomization(file.Path) && filepath.Ext(file.Path) == ".yaml" {
				_, findings, err := bundle.Load(t.Context(), bundle.ReadOptions{Stdin: bytes.NewReader(file.Data)}, "-")
				if err != nil || findings.HasErrors() {
					t.Errorf("%s cannot be read: %v", file.Path, findings)
				}
			}
		}
	})
}
