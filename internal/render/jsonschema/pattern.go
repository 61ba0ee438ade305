package jsonschema

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf16"
)

// goOnly matches the syntax that JavaScript reads in another way, or not at all: flags and named groups, POSIX classes,
// a class that starts with ], and all but the commonest escapes.
var goOnly = regexp.MustCompile(`\(\?[^:]|\[:\^?[a-z]+:\]|\[\^?\]|\\[^dDwWsbBnrt\\^$.*+?()\[\]{}|/]`)

// portablePattern returns a pattern that means to JavaScript, which editors use, and to Go what the given one means to
// the API server. It returns "" if there is none.
func portablePattern(pattern string) string {
	if !goOnly.MatchString(pattern) {
		return pattern
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	var p printer
	if err == nil {
		p.print(tree)
	}
	if p.failed {
		return ""
	}
	return p.String()
}

type printer struct {
	strings.Builder
	failed bool
}

var symbols = map[syntax.Op]string{
	syntax.OpNoMatch: `[^\s\S]`, syntax.OpEmptyMatch: "", syntax.OpAnyChar: `[\s\S]`, syntax.OpAnyCharNotNL: `[^\n]`,
	syntax.OpBeginText: "^", syntax.OpEndText: "$", syntax.OpWordBoundary: `\b`, syntax.OpNoWordBoundary: `\B`,
	syntax.OpStar: "*", syntax.OpPlus: "+", syntax.OpQuest: "?",
}

func (p *printer) print(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			cases := []rune{r, r}
			for other := unicode.SimpleFold(r); other != r &&
				re.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				cases = append(cases, other, other)
			}
			p.class(cases)
		}
	case syntax.OpCharClass:
		p.class(re.Rune)
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			p.print(sub)
		}
	case syntax.OpAlternate:
		p.group(re.Sub...)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		if sub := re.Sub[0]; sub.Op == syntax.OpCharClass || sub.Op == syntax.OpLiteral && len(sub.Rune) == 1 {
			p.print(sub)
		} else {
			p.group(sub)
		}
		if p.WriteString(symbols[re.Op]); re.Op == syntax.OpRepeat {
			p.WriteString(strings.Replace(fmt.Sprintf("{%d,%d}", re.Min, re.Max), "-1", "", 1))
		}
	default:
		// The anchors of lines are missing: JavaScript has them only under a flag.
		symbol, known := symbols[re.Op]
		p.WriteString(symbol)
		p.failed = p.failed || !known
	}
}

func (p *printer) group(choices ...*syntax.Regexp) {
	opening := "(?:"
	for _, choice := range choices {
		p.WriteString(opening)
		p.print(choice)
		opening = "|"
	}
	p.WriteString(")")
}

// class prints pairs of first and last characters.
func (p *printer) class(ranges []rune) {
	switch {
	case len(ranges) == 0:
		p.WriteString(symbols[syntax.OpNoMatch])
		return
	case len(ranges) == 2 && ranges[0] == ranges[1]:
		p.char(ranges[0], `\^$.*+?()[]{}|`)
		return
	}
	p.WriteString("[")
	if len(ranges) > 2 && ranges[0] == 0 && ranges[len(ranges)-1] == unicode.MaxRune {
		p.WriteString("^")
		var gaps []rune
		for i := 1; i < len(ranges)-1; i += 2 {
			gaps = append(gaps, ranges[i]+1, ranges[i+1]-1)
		}
		ranges = gaps
	}
	for i := 0; i < len(ranges); i += 2 {
		if p.char(ranges[i], `\^-[]`); ranges[i+1] > ranges[i] {
			p.WriteString("-")
			p.char(ranges[i+1], `\^-[]`)
		}
	}
	p.WriteString("]")
}

func (p *printer) char(r rune, special string) {
	switch {
	case utf16.IsSurrogate(r):
		p.failed = true
	case unicode.IsControl(r):
		fmt.Fprintf(p, `\x%02x`, r)
	case strings.ContainsRune(special, r):
		p.WriteString(`\` + string(r))
	default:
		p.WriteRune(r)
	}
}
