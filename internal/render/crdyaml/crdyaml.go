// Package crdyaml writes CRDs as YAML in controller-gen's layout, and as JSON.
package crdyaml

import (
	"os"
	"strings"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Comment returns the texts as a YAML comment. A line that is already a comment stays as it is.
func Comment(texts ...string) []byte {
	var header []byte
	for _, text := range texts {
		for line := range strings.Lines(text) {
			// YAML 1.1 also ends a line at these.
			line = strings.NewReplacer("\u2028", " ", "\u2029", " ").
				Replace(diag.Printable(strings.TrimRight(line, " \r\n")))
			if !strings.HasPrefix(line, "#") {
				line = strings.TrimSpace("# " + line)
			}
			header = append(append(header, line...), '\n')
		}
	}
	return header
}

// YAML returns a CRD as one YAML document. As in controller-gen's files, the header comes before the "---". The notes
// are comments after it. size is that of its JSON, if known.
func YAML(header string, notes []string, crd *schema.Unrolled, size int) []byte {
	// Indentation makes YAML up to about three times as large.
	w := newYAMLWriter(3 * size)
	w.out = append(w.out, Comment(header)...)
	w.out = append(w.out, "---\n"...)
	w.out = append(w.out, Comment(notes...)...)
	w.document(document(crd))
	return w.out
}

// document returns a CRD as the writers take it: parsed JSON, with a node for each schema.
func document(crd *schema.Unrolled) any {
	frame := decodeJSON(crd.FrameJSON()).(map[string]any)
	for i, version := range frame["spec"].(map[string]any)["versions"].([]any) {
		version.(map[string]any)["schema"] = map[string]any{"openAPIV3Schema": crd.Roots[i]}
	}
	return frame
}

// Kustomization returns a kustomization.yaml that lists files.
func Kustomization(files []string) []byte {
	out := append(Comment(output.Mark),
		"apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources:\n"...)
	for _, file := range files {
		out = append(out, "- "+oneLine(file)+"\n"...)
	}
	return out
}

// FitNote starts the line of the header in which a CRD's file says what fitting gave up.
const FitNote = "Fitted: "

// FitNoteOf returns what the header above a loaded CRD says that fitting gave up.
func FitNoteOf(crd *schema.Unrolled) string {
	at := crd.Position()
	data, err := os.ReadFile(at.File)
	lines := strings.SplitN(string(data), "\n", at.Line+1)
	note := "no record, as crdpatch did not write this file"
	// The header is the run of comments before the document.
	for i := min(at.Line, len(lines)) - 2; err == nil && i >= 0 &&
		(strings.HasPrefix(lines[i], "#") || strings.HasPrefix(lines[i], "---")); i-- {
		if given, ok := strings.CutPrefix(lines[i], "# "+FitNote); ok {
			return strings.TrimSpace(given)
		} else if strings.Contains(lines[i], output.Mark) {
			note = "nothing removed"
		}
	}
	return note
}
