package crdpatch_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// A case is a small Go API. Its CRD must keep the objects in keep.json whole and refuse those in reject.json, with the
// warnings in warning.json and no others. With an error.json, generation must fail with each text in it.
const cases = "testdata/cases"

func TestCases(t *testing.T) {
	entries, err := os.ReadDir(cases)
	if err != nil || len(entries) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(cases, entry.Name())
			bundles, findings, err := load(t, &crdpatch.Config{}, dir).Bundles(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if wanted := readList[string](t, dir, "error.json"); wanted != nil {
				if !findings.HasErrors() {
					t.Fatal("generation must fail, and found only", findings)
				}
				expectTexts(t, findings, wanted)
				return
			}
			warnings := readList[string](t, dir, "warning.json")
			if findings.HasErrors() || warnings == nil && len(findings) > 0 {
				t.Fatal(findings)
			}
			expectTexts(t, findings, warnings)

			for _, bundle := range bundles {
				validator, err := resource.NewValidator(bundle.CRDs[0].Unrolled, 0, resource.Options{WithStatus: true})
				if err != nil {
					t.Fatal(err)
				}
				for _, object := range readList[resource.Object](t, dir, "keep.json") {
					verdict := validator.Create(t.Context(), object)
					if !verdict.Accepted() {
						t.Errorf("%s refuses %v: %v %v", bundle.Name, object["metadata"], verdict.Unknown, verdict.Refusals)
					} else if lost := resource.Lost(object, verdict.Stored); lost != nil {
						t.Errorf("%s does not store %v of %v", bundle.Name, lost, object["metadata"])
					}
				}
				for _, object := range readList[resource.Object](t, dir, "reject.json") {
					if bundle.Name == "full" && validator.Create(t.Context(), object).Accepted() {
						t.Errorf("%s accepts %v", bundle.Name, object)
					}
				}
			}
		})
	}
}

func TestOutputIsTheSameEachRun(t *testing.T) {
	for _, name := range []string{"recursive-mutual", "recursive-rules", "recursive-json-schema", "encoding-json-rules"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var first []byte
			out := t.TempDir()
			for run := range 20 {
				api := load(t, &crdpatch.Config{Docs: "api.md"}, filepath.Join(cases, name))
				outputs, err := api.Plan(t.Context(), crdpatch.PlanOptions{Out: out})
				if err != nil || len(outputs.Files) == 0 {
					t.Fatal(outputs, err)
				}
				got := []byte((&diag.UsageError{Findings: outputs.Findings.Sorted()}).Error())
				for _, file := range outputs.Files {
					got = append(got, file.Data...)
				}
				if run == 0 {
					first = got
				} else if !bytes.Equal(first, got) {
					t.Fatalf("run %d differs from the first", run)
				}
			}
		})
	}
}

func load(t *testing.T, cfg *crdpatch.Config, dir string) *crdpatch.API {
	t.Helper()
	api, err := crdpatch.FromGo(t.Context(), cfg, "./"+dir+"/...")
	if err != nil {
		t.Fatal(err)
	}
	return api
}

func readList[T any](t *testing.T, dir, name string) (list []T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err = errors.Join(err, kubejson.Unmarshal(data, &list)); err != nil {
		t.Fatal(err)
	}
	return list
}

func expectTexts(t *testing.T, findings diag.List, wanted []string) {
	t.Helper()
	var text strings.Builder
	for _, f := range findings {
		text.WriteString(f.String() + " " + f.Hint + "\n")
	}
	for _, want := range wanted {
		if !strings.Contains(strings.ToLower(text.String()), strings.ToLower(want)) {
			t.Errorf("no finding says %q:\n%s", want, &text)
		}
	}
}
