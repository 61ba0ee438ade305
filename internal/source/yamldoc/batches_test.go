package yamldoc_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

func summarise(documents []*yamldoc.Document, findings diag.List) (lines []string) {
	for _, d := range documents {
		lines = append(lines, fmt.Sprint(d.Position("spec", "versions", 0, "schema", "openAPIV3Schema", "type"), d.Value))
	}
	for _, f := range findings {
		lines = append(lines, f.String())
	}
	return lines
}

func TestBatchesReadAsAWholeFileDoes(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&text, "--- # %d\r\nspec: |\r\n  text %[1]d\r\n  ---\r\n", i)
		if i%7000 == 6999 {
			text.WriteString("---\na: [\n")
		}
	}
	var all yamldoc.Batch
	batches := 0
	err := yamldoc.ReadInBatches(t.Context(), []string{yamldoc.Stdin}, strings.NewReader(text.String()), func(b yamldoc.Batch) error {
		all.Documents, all.Findings = append(all.Documents, b.Documents...), append(all.Findings, b.Findings...)
		batches++
		return nil
	})
	want := summarise(yamldoc.Parse(yamldoc.StdinName, []byte(text.String())))
	if got := summarise(all.Documents, all.Findings); err != nil || batches < 3 || !slices.Equal(got, want) {
		t.Errorf("%d batches give %d lines, want %d: %v", batches, len(got), len(want), err)
	}
}

func TestOutlinesBecomeWhole(t *testing.T) {
	crd := func(schema string) string {
		return "---\nspec:\n  versions:\n  - schema:\n      openAPIV3Schema:" + schema + "\n    served: true\n"
	}
	const plain = "\n        type: object\n\n        description: |\n          openAPIV3Schema:\n            text"
	for _, text := range []string{
		crd(plain) + crd("\n        type: string") + crd(" {type: array}"),
		strings.ReplaceAll(crd(plain)+crd(plain), "\n", "\r\n"),
		crd("\n        type: &a object") + "other: *a\n",
		crd("\n# A comment.\n        type: object"),
	} {
		file := filepath.Join(t.TempDir(), "crds.yaml")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		outlines, findings, err := yamldoc.ReadOutlines(t.Context(), []string{file}, nil)
		var documents []*yamldoc.Document
		for _, outline := range outlines {
			whole, more := outline.Whole()
			documents, findings = append(documents, whole), append(findings, more...)
		}
		if diff := cmp.Diff(summarise(yamldoc.ReadFile(file, nil)), summarise(documents, findings)); diff != "" || err != nil {
			t.Errorf("%q (-whole +from outlines): %v\n%s", text, err, diff)
		}
	}
}
