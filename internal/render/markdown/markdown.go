// Package markdown turns any text into Markdown that shows that text, on one line and safe inside a table's cell.
package markdown

import (
	"regexp"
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

// kept matches a code span, or a link to the web with its text and its address.
var kept = regexp.MustCompile("`([^`]+)`|" + `\[([^\[\]]+)\]\((https?://[^\s()<>|"{}\\\x60]+)\)`)

// Prose is [Text], but for the `code spans` and the [links](https://example.com), which it keeps.
func Prose(text string) string {
	if strings.Contains(text, "``") {
		return Text(text)
	}
	var out strings.Builder
	for {
		at := kept.FindStringSubmatchIndex(text)
		if at == nil {
			return out.String() + Text(text)
		}
		before := Text(text[:at[0]])
		if at[2] >= 0 {
			out.WriteString(before + Code(text[at[2]:at[3]]))
		} else {
			// An image would be fetched as soon as the page is shown.
			if plain, isImage := strings.CutSuffix(before, "!"); isImage {
				before = plain + `\!`
			}
			out.WriteString(before + "[" + Prose(text[at[4]:at[5]]) + "](" + diag.Printable(text[at[6]:at[7]]) + ")")
		}
		text = text[at[1]:]
	}
}
