// Package diag holds findings: what is wrong with a user's input, and where.
//
// Findings are data. Throughout crdpatch a returned error means that the tool or its environment failed, unless it is
// a [UsageError].
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities, from worst to mildest.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Position is a place in a file. Lines and columns count from 1, and are 0 when unknown.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// String returns file:line:col, without the parts that are unknown.
func (p Position) String() string {
	text := p.File
	if p.Line > 0 {
		text += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			text += ":" + strconv.Itoa(p.Column)
		}
	}
	return text
}

// Finding is one thing to tell the user.
type Finding struct {
	Severity Severity `json:"severity"`
	// Code names the kind of finding. docs/findings.md lists them.
	Code    string `json:"code"`
	Message string `json:"message"`
	Position
	// Path is the field concerned, as users write it: spec.templates[*].name.
	Path string `json:"path"`
	// Hint names the fix.
	Hint string `json:"hint,omitempty"`
}

// Errorf returns a finding that fails the run.
func Errorf(at Position, code, format string, args ...any) Finding {
	return Finding{Severity: Error, Code: code, Message: fmt.Sprintf(format, args...), Position: at}
}

// Warningf returns a finding that fails only a strict run.
func Warningf(at Position, code, format string, args ...any) Finding {
	return Finding{Severity: Warning, Code: code, Message: fmt.Sprintf(format, args...), Position: at}
}

// Notef returns a finding that fails no run.
func Notef(at Position, code, format string, args ...any) Finding {
	return Finding{Severity: Note, Code: code, Message: fmt.Sprintf(format, args...), Position: at}
}

// WithHint returns f with a hint.
func (f Finding) WithHint(hint string) Finding {
	f.Hint = hint
	return f
}

// WithPath returns f with a field path.
func (f Finding) WithPath(path string) Finding {
	f.Path = path
	return f
}

// String returns "file:line:col: severity: message [code]".
func (f Finding) String() string {
	text := fmt.Sprintf("%s: %s [%s]", f.Severity, f.Message, f.Code)
	if f.File == "" {
		return text
	}
	return f.Position.String() + ": " + text
}

// List is the findings of a run.
type List []Finding

// Count returns the number of findings of one severity.
func (l List) Count(severity Severity) int {
	count := 0
	for _, f := range l {
		if f.Severity == severity {
			count++
		}
	}
	return count
}

// HasErrors reports whether any finding fails the run.
func (l List) HasErrors() bool { return l.Count(Error) > 0 }

// Sorted returns the findings in file order. Of those that differ only in their path or hint, it keeps the first.
func (l List) Sorted() List {
	order := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, order)
	return slices.CompactFunc(sorted, func(a, b Finding) bool { return order(a, b) == 0 })
}

// UsageError says that the command line or the configuration is wrong.
type UsageError struct{ Findings List }

// Usagef returns a UsageError about the command line.
func Usagef(format string, args ...any) error {
	return &UsageError{Findings: List{Errorf(Position{}, "usage", format, args...)}}
}

func (e *UsageError) Error() string {
	text := ""
	for i, f := range e.Findings {
		if i > 0 {
			text += "\n"
		}
		text += f.String()
	}
	return text
}
