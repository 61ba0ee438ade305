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
	"strings"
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

// Resource is the kind that a finding is about, as far as it is known.
type Resource struct {
	Group   string `json:"group,omitempty"`
	Kind    string `json:"kind,omitempty"`
	Version string `json:"version,omitempty"`
}

// Finding is one thing to tell the user.
type Finding struct {
	Severity Severity `json:"severity"`
	// Code names the kind of finding. docs/findings.md lists them.
	Code    string `json:"code"`
	Message string `json:"message"`
	Position
	Resource
	// Namespace and Name are those of the object concerned, if there is one.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	// Path is the field concerned, as users write it: spec.templates[*].name.
	Path string `json:"path"`
	// Hint names the fix.
	Hint string `json:"hint,omitempty"`
	// Subject, if set, is the part of Message that names the cause and holds no figure that changes with the API. A
	// waiver matches it, and findings at one position with the same subject are repeats.
	Subject string `json:"-"`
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

// About returns f with the kind that it is about.
func (f Finding) About(r Resource) Finding {
	f.Resource = r
	return f
}

// WithSubject returns f with a subject.
func (f Finding) WithSubject(subject string) Finding {
	f.Subject = subject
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

// Grouped returns the findings in file order, each with its repeats: one cause shows in every copy, kind and bundle
// that holds it.
func (l List) Grouped() []List {
	order := func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Code, b.Code), cmp.Compare(cmp.Or(a.Subject, a.Message), cmp.Or(b.Subject, b.Message)))
	}
	var groups []List
	for _, f := range slices.SortedStableFunc(slices.Values(l), order) {
		last := len(groups) - 1
		if last >= 0 && order(groups[last][0], f) == 0 {
			groups[last] = append(groups[last], f)
		} else {
			groups = append(groups, List{f})
		}
	}
	return groups
}

// Sorted returns the findings in file order, without repeats.
func (l List) Sorted() List {
	var sorted List
	for _, repeats := range l.Grouped() {
		sorted = append(sorted, repeats[0])
	}
	return sorted
}

// UsageError says that the command line or the configuration is wrong.
type UsageError struct{ Findings List }

// Usagef returns a UsageError about the command line.
func Usagef(format string, args ...any) error {
	return &UsageError{Findings: List{Errorf(Position{}, "usage", format, args...)}}
}

func (e *UsageError) Error() string {
	var text strings.Builder
	for i, f := range e.Findings {
		if i > 0 {
			text.WriteString("\n")
		}
		text.WriteString(f.String())
	}
	return text.String()
}
