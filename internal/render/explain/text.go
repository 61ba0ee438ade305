package explain

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

const textWidth = 80

// Text returns the explanation in the layout of `kubectl explain`, safe to print on a terminal.
func (e Explanation) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "KIND:     %s\nVERSION:  %s\n", e.Kind, e.APIVersion)
	if e.Name != "" {
		fmt.Fprintf(&text, "FIELD:    %s\n", e.heading())
	}
	if e.Description != "" {
		text.WriteString("\nDESCRIPTION:\n" + wrapped(e.Description))
	}
	if len(e.Facts) > 0 {
		text.WriteString("\nCONSTRAINTS:\n" + factLines(e.Facts))
	}
	if len(e.Fields) > 0 {
		text.WriteString("\nFIELDS:")
	}
	for _, field := range e.Fields {
		text.WriteString("\n  " + field.heading() + "\n" + wrapped(field.Description) + factLines(field.Facts))
	}
	return diag.Printable(text.String())
}

func (f Field) heading() string {
	if f.Required {
		return f.Name + " <" + f.Type + "> -required-"
	}
	return f.Name + " <" + f.Type + ">"
}

func factLines(facts []Fact) string {
	var lines strings.Builder
	for _, fact := range facts {
		lines.WriteString("    " + strings.TrimSuffix("* "+fact.Name+": "+fact.Value, ": ") + "\n")
		if fact.Note != "" {
			lines.WriteString("      (" + fact.Note + ")\n")
		}
	}
	return lines.String()
}

func wrapped(description string) string {
	var text strings.Builder
	for _, paragraph := range schema.Paragraphs(description) {
		line := "   "
		for i, word := range strings.Fields(paragraph) {
			if i > 0 && utf8.RuneCountInString(line+word) >= textWidth {
				text.WriteString(line + "\n")
				line = "   "
			}
			line += " " + word
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}
