package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// MarkdownLimit is the most bytes that Markdown returns. A comment on GitHub holds 65,536 characters, and the rest is
// left for what a workflow adds.
const MarkdownLimit = 60_000

// markdown has the comment on standard output, and the findings as text on standard error.
type markdown struct{}

func (markdown) Render(r Result) (Output, error) {
	out := Output{Stderr: []byte(findingLines(r.Findings))}
	if r.Comment.Title != "" {
		out.Stdout = []byte(Markdown(r.Comment.Title, r.Comment.Summary, r.Comment.Sections))
	}
	return out, nil
}

// Comment is the content of a comment for a pull request.
type Comment struct {
	Title, Summary string
	Sections       []Section
}

// Section is a list under a heading.
type Section struct {
	Title string
	// Folded hides the items until the reader asks for them.
	Folded bool
	// Items each have one or more lines.
	Items [][]string
}

// Markdown returns a comment for a pull request. No text can add markup, a link or a mention. Where there is no room
// for all items, the earlier sections keep theirs.
func Markdown(title, summary string, sections []Section) string {
	// Enough for the heading and the last lines of one section.
	const frame = 300
	var out strings.Builder
	fmt.Fprintf(&out, "## %s\n\n%s\n", inline(title), inline(summary))
	for i, section := range sections {
		if len(section.Items) == 0 {
			continue
		}
		heading := "\n### %s (%s)\n\n"
		end := ""
		if section.Folded {
			heading = "\n<details><summary>%s (%s)</summary>\n\n"
			end = "\n</details>\n"
		}
		fmt.Fprintf(&out, heading, inline(section.Title), diag.Number(len(section.Items)))
		for n, lines := range section.Items {
			item, lead := "", "- "
			for _, line := range lines {
				item += lead + inline(line)
				lead = "<br>"
			}
			if out.Len()+len(item) > MarkdownLimit-frame*(len(sections)-i) {
				fmt.Fprintf(&out, "- and %s more, which `--output json` lists\n", diag.Number(len(section.Items)-n))
				break
			}
			out.WriteString(item + "\n")
		}
		out.WriteString(end)
	}
	return out.String()
}

var (
	// A token keeps quoted text together.
	token = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|\S)+`)
	// No dialect of Markdown gives a meaning to a plain word or number, with its punctuation.
	plainWord = regexp.MustCompile(`^\(?(?:[A-Za-z][A-Za-z0-9]*(?:['-][a-z]+)*|\d+(?:,\d{3})*)[,;:.)]{0,2}$`)
	// But for a number that starts a list.
	listMarker = regexp.MustCompile(`^\d+[.)]$`)
	backticks  = regexp.MustCompile("`+")
)

// inline returns text on one line, with all but its plain words in code spans. Escapes would not do: GitHub finds
// mentions and references after it has resolved them.
func inline(text string) string {
	const longest = 1000
	text = strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(diag.Printable(diag.Clip(text, longest)))
	var parts, code []string
	flush := func() {
		if code != nil {
			parts = append(parts, codeSpan(strings.Join(code, " ")))
			code = nil
		}
	}
	for i, word := range token.FindAllString(text, -1) {
		if plainWord.MatchString(word) && (i > 0 || !listMarker.MatchString(word)) {
			flush()
			parts = append(parts, word)
		} else {
			code = append(code, word)
		}
	}
	flush()
	return strings.Join(parts, " ")
}

func codeSpan(text string) string {
	// A sentence's punctuation reads better outside.
	body := strings.TrimRight(text, ",;:")
	if strings.HasSuffix(text, `")`) {
		body = text[:len(text)-1]
	}
	if body == "" || len(text)-len(body) > 1 {
		body = text
	}
	fence, pad := "`", ""
	for _, run := range backticks.FindAllString(body, -1) {
		pad = " "
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + pad + body + pad + fence + text[len(body):]
}
