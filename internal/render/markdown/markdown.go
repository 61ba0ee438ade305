// Package markdown turns any text into Markdown that shows that text, on one line and safe inside a table's cell.
package markdown

import (
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Braces are escaped for the site generators that would read them as a template.
var escapes = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "|", "&#124;", "\n", " ", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`,
	"[", `\[`, "]", `\]`, "#", `\#`, "~", `\~`, "$", `\$`, "{", `\{`, "}", `\}`,
)

// Text returns text with no markup in force.
func Text(text string) string { return escapes.Replace(diag.Printable(text)) }

// Code returns text in a fixed-width font.
func Code(text string) string {
	if text == "" || strings.ContainsAny(text, "`|<\n") || strings.Contains(text, "{{") ||
		strings.Contains(text, "{%") {
		return "<code>" + Text(text) + "</code>"
	}
	return "`" + diag.Printable(text) + "`"
}

// Prose is [Text], but for the `code spans`, which it keeps.
func Prose(text string) string {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return Text(text)
	}
	for i, part := range parts {
		parts[i] = Text(part)
		if i%2 == 1 {
			parts[i] = Code(part)
		}
	}
	return strings.Join(parts, "")
}
