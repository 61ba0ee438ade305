// Package waiver decides which findings the user has accepted in crdpatch.yaml.
package waiver

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Waiver accepts the findings of one code. A selector that is left out matches everything.
type Waiver struct {
	// Rule is the code of the findings.
	Rule string `json:"rule"`
	// Kind is Kind or Kind.group.
	Kind    string `json:"kind,omitempty"`
	Version string `json:"version,omitempty"`
	// Path is a field path, in which ** stands for any number of steps. A single dot is the resource itself.
	Path string `json:"path,omitempty"`
	// Match is a part of the message.
	Match  string `json:"match,omitempty"`
	Reason string `json:"reason"`
	// At is where the waiver is written.
	At diag.Position `json:"-"`
}

// Check returns the mistakes in a waiver. The Path of each is the key at fault. otherCodes are those that a program
// adds to crdpatch's own.
func (w *Waiver) Check(otherCodes ...string) diag.List {
	var findings diag.List
	mistake := func(key, hint, format string, args ...any) {
		findings = append(findings, diag.Errorf(w.At, "config", format, args...).WithPath(key).WithHint(hint))
	}
	const codeHint = "copy the code in brackets from the finding"
	code, known := diag.LookupCode(w.Rule)
	switch {
	case w.Rule == "":
		mistake("rule", codeHint, "a waiver needs a rule")
	case slices.Contains(otherCodes, w.Rule):
	case !known:
		names := slices.Clone(otherCodes)
		for _, code := range diag.Codes() {
			names = append(names, code.Name)
		}
		mistake("rule", cmp.Or(diag.DidYouMean(w.Rule, names), codeHint), "unknown rule %q", w.Rule)
	case code.Waiver == diag.NotWaivable:
		mistake("rule", "remove the waiver, and mend the cause", "%s cannot be waived", w.Rule)
	}
	if _, err := w.steps(); err != nil {
		mistake("path", "", "%v", err)
	}
	if strings.TrimSpace(w.Reason) == "" {
		mistake("reason", "say why the finding does no harm, for whoever reads this next", "a waiver needs a reason")
	}
	return findings
}

// String names the waiver in a message.
func (w *Waiver) String() string {
	text := w.Rule
	if where := strings.Fields(w.Kind + " " + w.Version + " " + w.Path); len(where) > 0 {
		text += " at " + strings.Join(where, " ")
	}
	if w.Match != "" {
		text += " for " + strconv.Quote(w.Match)
	}
	return text
}

// YAML returns the waiver on one line, with an empty reason for the user to fill in.
func (w *Waiver) YAML() string {
	entries := []string{"rule: " + w.Rule}
	for _, selector := range [][2]string{
		{"kind", w.Kind}, {"version", w.Version}, {"path", w.Path}, {"match", w.Match},
	} {
		if selector[1] != "" {
			entries = append(entries, fmt.Sprintf("%s: %q", selector[0], selector[1]))
		}
	}
	return "{" + strings.Join(entries, ", ") + `, reason: ""}`
}

// Hint offers the waiver.
func (w *Waiver) Hint() string { return hintStart + w.YAML() }

const hintStart = "if this is intended, add under waivers: "

// Selects reports whether the waiver's kind and version take in a resource.
func (w *Waiver) Selects(r diag.Resource) bool {
	return w.selectsKind(r) && (w.Version == "" || w.Version == r.Version)
}

func (w *Waiver) selectsKind(r diag.Resource) bool {
	return w.Kind == "" || w.Kind == r.Kind || w.Kind == r.Kind+"."+r.Group
}

// Covers reports whether the waiver accepts a finding.
func (w *Waiver) Covers(f diag.Finding) bool {
	return w.Rule == f.Code && w.Selects(f.Resource) && strings.Contains(f.Message, w.Match) && w.selectsPath(f.Path)
}
