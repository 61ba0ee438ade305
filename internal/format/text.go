package format

import (
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Text returns a line for each finding and for its hint, safe to print on a terminal.
func Text(findings diag.List) string {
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
