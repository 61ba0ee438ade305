package crdyaml

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v2"
)

// This file quotes, wraps and orders text as the YAML library behind controller-gen does, so that a switch to crdpatch
// changes no line by its layout alone.

// lineWidth is the column after which a line is broken at its next space.
const lineWidth = 80

type style int8

const (
	plain style = iota
	singleQuoted
	doubleQuoted
	literal
)

func styleOf(text string) style {
	isMultiline := strings.Contains(text, "\n")
	switch {
	case text == "", strings.ContainsFunc(text, needsEscape):
		return doubleQuoted
	case isMultiline && (strings.HasSuffix(text, " ") || strings.Contains(text, " \n")):
		return doubleQuoted
	case isMultiline:
		return literal
	case readsAsOtherType(text):
		return doubleQuoted
	case hasSyntax(text):
		return singleQuoted
	}
	return plain
}

func needsEscape(r rune) bool {
	if r <= '~' {
		return r < ' ' && r != '\n'
	}
	return r < 0xA0 || r >= utf8.RuneError || r == '\ufeff' || r == '\u2028' || r == '\u2029' ||
		unicode.Is(unicode.Bidi_Control, r)
}

// otherReaders matches what the library leaves bare, and other YAML 1.1 or 1.2 readers take for no string.
var otherReaders = regexp.MustCompile(`^(=|<<|\d{4}-\d\d?-\d\d?([Tt ]+\d\d?:\d\d:\d\d.*)?|[-+]?(0[xob][0-9a-fA-F_]+|\.?\d[\d_]*\.?[\d_]*([eE][-+]?\d+)?))$`)

func readsAsOtherType(text string) bool {
	if unicode.IsLetter(rune(text[0])) {
		switch text {
		case "y", "Y", "yes", "Yes", "YES", "n", "N", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF",
			"true", "True", "TRUE", "false", "False", "FALSE", "null", "Null", "NULL":
			return true
		}
		return false
	}
	if !strings.ContainsAny(text[:1], "+-.0123456789~=<") {
		return false
	}
	written, err := yaml.Marshal(text)
	return err != nil || written[0] == '"' || otherReaders.MatchString(text)
}

func hasSyntax(text string) bool {
	first := text[:1]
	last := text[len(text)-1]
	return strings.ContainsAny(first, "#,[]{}&*!|>'\"%@` ") || last == ' ' || last == ':' ||
		strings.ContainsAny(first, "?-") && (len(text) == 1 || text[1] == ' ') ||
		strings.HasPrefix(text, "---") || strings.HasPrefix(text, "...") ||
		strings.Contains(text, ": ") || strings.Contains(text, " #")
}

var namedEscapes = map[rune]string{
	0: `\0`, '\a': `\a`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\v': `\v`, '\f': `\f`, '\r': `\r`, 0x1b: `\e`,
	'"': `\"`, '\\': `\\`, 0x85: `\N`, '\u2028': `\L`, '\u2029': `\P`,
}

// quoted returns text on one line, in a style.
func quoted(text string, s style) string {
	switch s {
	case plain:
		return text
	case singleQuoted:
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	out := append(make([]byte, 0, len(text)+16), '"')
	for _, r := range text {
		switch {
		case r != '"' && r != '\\' && r != '\n' && !needsEscape(r):
			out = utf8.AppendRune(out, r)
		case namedEscapes[r] != "":
			out = append(out, namedEscapes[r]...)
		case r <= 0xFF:
			out = fmt.Appendf(out, `\x%02X`, r)
		case r <= 0xFFFF:
			out = fmt.Appendf(out, `\u%04X`, r)
		default:
			out = fmt.Appendf(out, `\U%08X`, r)
		}
	}
	return string(append(out, '"'))
}

// oneLine returns text in the least quoting that is safe.
func oneLine(text string) string { return quoted(text, styleOf(text)) }

// styleOf remembers its answers, as a CRD repeats most of its text.
func (w *yamlWriter) styleOf(text string) style {
	s, known := w.styles[text]
	if !known {
		s = styleOf(text)
		w.styles[text] = s
	}
	return s
}

// text writes a string after a key or a dash. Further lines are at indent.
func (w *yamlWriter) text(text string, indent int) {
	s := w.styleOf(text)
	w.out = append(w.out, ' ')
	if s == literal {
		w.block(text, indent)
	} else {
		w.wrapped(quoted(text, s), s, indent)
	}
}

func (w *yamlWriter) block(text string, indent int) {
	w.out = append(w.out, '|')
	if text[0] == ' ' || text[0] == '\n' {
		w.out = append(w.out, '2')
	}
	body, endsLine := strings.CutSuffix(text, "\n")
	if !endsLine {
		w.out = append(w.out, '-')
	} else if body == "" || strings.HasSuffix(body, "\n") {
		w.out = append(w.out, '+')
	}
	for line := range strings.SplitSeq(body, "\n") {
		w.newLine(min(len(line), 1) * indent)
		w.out = append(w.out, line...)
	}
}

// wrapped breaks the line at a space between words, which a reader folds back.
func (w *yamlWriter) wrapped(text string, s style, indent int) {
	column := utf8.RuneCount(w.out[w.lineStart:])
	if column+len(text) <= lineWidth {
		w.out = append(w.out, text...)
		return
	}
	quote := 0
	if s != plain {
		quote = 1
	}
	for i := range len(text) {
		startsGap := text[i] == ' ' && i > quote && i < len(text)-1-quote && text[i-1] != ' '
		if !startsGap || column <= lineWidth || text[i+1] == ' ' && s != doubleQuoted {
			w.out = append(w.out, text[i])
			if utf8.RuneStart(text[i]) {
				column++
			}
			continue
		}
		w.newLine(indent)
		column = indent
		if text[i+1] == ' ' {
			w.out = append(w.out, '\\')
			column++
		}
	}
}

// compareKeys puts letters after all other characters, and orders runs of digits by their value.
func compareKeys(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	if i == len(a) || i == len(b) {
		return cmp.Compare(len(a), len(b))
	}
	aIsLetter, bIsLetter := isLetter(a[i]), isLetter(b[i])
	switch {
	case aIsLetter && bIsLetter:
		return cmp.Compare(a[i], b[i])
	case aIsLetter:
		return 1
	case bIsLetter:
		return -1
	}
	aDigits := leadingDigits(a[i:])
	bDigits := leadingDigits(b[i:])
	return cmp.Or(cmp.Compare(len(aDigits), len(bDigits)), strings.Compare(aDigits, bDigits), cmp.Compare(a[i], b[i]))
}

func isLetter(c byte) bool { return c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' }

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}
