package schema

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// FirstSentence returns the first sentence of a description, on one line.
func FirstSentence(text string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	for i := range len(paragraph) - 1 {
		if paragraph[i] == '.' && endsSentence(paragraph[:i], paragraph[i+1:]) {
			paragraph = paragraph[:i+1]
			break
		}
	}
	return strings.ReplaceAll(paragraph, "\n", " ")
}

func endsSentence(before, after string) bool {
	if after[0] != ' ' && after[0] != '\n' {
		return false
	}
	switch strings.ToLower(before[strings.LastIndexAny(before, " \n(")+1:]) {
	case "e.g", "i.e", "eg", "ex", "vs", "cf":
		return false
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " \n"))
	return after[0] == '\n' || !unicode.IsLower(next)
}

// Deprecation returns the sentence of a description that starts with "Deprecated:", or "".
func Deprecation(text string) string {
	if i := strings.Index(text, "Deprecated:"); i >= 0 {
		return FirstSentence(text[i:])
	}
	return ""
}

// Summary returns the first sentence of a description, and its deprecation notice.
func Summary(text string) string {
	summary := FirstSentence(text)
	if notice := Deprecation(text); notice != "" && !strings.Contains(summary, notice) {
		summary += " " + notice
	}
	if len(summary) >= len(text) {
		return text
	}
	return summary
}

// Truncate cuts text after at most limit characters: at the end of a sentence, or else at a word and with "...".
func Truncate(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	if limit <= 0 {
		return ""
	}
	kept := string(runes[:limit])
	if end := strings.LastIndexAny(kept, ".!?"); end > 0 {
		return kept[:end+1]
	}
	if end := strings.LastIndexFunc(kept, unicode.IsSpace); end > 0 {
		kept = kept[:end]
	}
	return kept + "..."
}

var listItem = regexp.MustCompile(`^\s*([-*+•]|\d+[.)]) `)

// Paragraphs undoes the line breaks of a comment. Each item of a list, and each indented line, is a paragraph.
func Paragraphs(text string) []string {
	var paragraphs []string
	continues, inItem := false, false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		isItem := listItem.MatchString(line)
		isCode := !inItem && (line[0] == '\t' || strings.HasPrefix(line, "  "))
		switch {
		case trimmed == "":
			continues = false
			inItem = false
		case continues && !isItem && !isCode:
			paragraphs[len(paragraphs)-1] += " " + trimmed
		default:
			paragraphs = append(paragraphs, trimmed)
			continues = isItem || !isCode
			inItem = isItem
		}
	}
	return paragraphs
}

// Documentation returns n's description for a reader. For an enum, or a list of one, it goes on with the comments of
// the Go type and of its constants.
func (n *Node) Documentation() string {
	core := n.Core()
	text := n.Description
	if len(core.Enum) == 0 {
		return text
	}
	if !strings.Contains(text, core.Origin.TypeDoc) {
		text += "\n\n" + core.Origin.TypeDoc
	}
	for _, value := range core.Enum {
		if doc := core.Origin.ValueDocs[string(value.Raw)]; doc != "" {
			text += "\n\n- " + strings.Trim(string(value.Raw), `"`) + ": " + strings.Join(strings.Fields(doc), " ")
		}
	}
	return strings.TrimSpace(text)
}
