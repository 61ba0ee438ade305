package report

import (
	"fmt"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// text has the findings on standard error, and the rest on standard output.
type text struct{}

func (text) Render(r Result) (Output, error) {
	var out []byte
	for _, line := range r.Summary {
		out = fmt.Appendln(out, diag.Printable(line))
	}
	for _, line := range r.Skipped {
		out = fmt.Appendln(out, "not checked:", diag.Printable(line))
	}
	return Output{Stdout: append(out, r.Text...), Stderr: []byte(findingLines(r.Findings))}, nil
}

// findingLines returns a line for each finding and for its hint, safe to print on a terminal.
func findingLines(findings diag.List) string {
	// Indented, a line feed in a message cannot pass for another finding.
	indent := strings.NewReplacer("\n", "\n    ")
	var text strings.Builder
	for _, f := range findings {
		text.WriteString(indent.Replace(f.String()) + "\n")
		if f.Hint != "" {
			text.WriteString("    hint: " + indent.Replace(f.Hint) + "\n")
		}
	}
	return diag.Printable(text.String())
}
