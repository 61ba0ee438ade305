package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/format"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/compat"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// diffView turns a comparison into what diff prints.
type diffView struct {
	// report is nil if a side could not be read. problems are the findings from reading.
	report    *compat.Report
	problems  diag.List
	threshold compat.Level
	all       bool
}

// diffFinding is a finding with what JSON output adds for a change.
type diffFinding struct {
	diag.Finding
	Level   *compat.Level   `json:"level,omitempty"`
	Count   int             `json:"count,omitempty"`
	Places  []compat.Place  `json:"places,omitempty"`
	Example *compat.Example `json:"example,omitempty"`
	Waived  string          `json:"waived,omitempty"`
}

type diffTally struct {
	Breaking int `json:"breaking"`
	Review   int `json:"review"`
	Safe     int `json:"safe"`
	Waived   int `json:"waived"`
}

func (t diffTally) String() string {
	if t == (diffTally{}) {
		return "no changes"
	}
	line := fmt.Sprintf("%s breaking, %s to review, %s safe", diag.Number(t.Breaking), diag.Number(t.Review), diag.Number(t.Safe))
	if t.Waived > 0 {
		line += ", " + diag.Number(t.Waived) + " waived"
	}
	return line
}

const diffTitle = "CRD compatibility"

func (v diffView) result(output string) result {
	res := result{findings: v.problems}
	if v.report == nil {
		if output == "markdown" {
			res.escaped = format.Markdown(diffTitle, "The bundles could not be compared.", []format.Section{problemSection(res.findings)})
		}
		return res
	}
	for _, w := range v.report.Unused {
		res.findings = append(res.findings, diag.Warningf(w.At, "waiver-unused", "the waiver of %s matches no change", &w).WithPath(w.Path).WithHint(v.nearMiss(w)))
	}
	problems := res.findings.Sorted()

	var tally diffTally
	detailed := []diffFinding{}
	breaking, review := format.Section{Title: "Breaking"}, format.Section{Title: "Needs review"}
	waived, safe := format.Section{Title: "Waived", Folded: true}, format.Section{Title: "Safe", Folded: true}
	for _, c := range v.report.Changes {
		section, count := &safe, &tally.Safe
		switch {
		case c.Waiver != nil:
			section, count = &waived, &tally.Waived
		case c.Level == compat.Breaking:
			section, count = &breaking, &tally.Breaking
		case c.Level == compat.Review:
			section, count = &review, &tally.Review
		}
		*count++
		section.Items = append(section.Items, markdownItem(c))
		if f := v.finding(c); v.all || f.Severity != diag.Note {
			res.findings, detailed = append(res.findings, f.Finding), append(detailed, f)
		}
	}
	for _, f := range problems {
		detailed = append(detailed, diffFinding{Finding: f})
	}

	res.details = map[string]any{"findings": detailed, "summary": tally}
	switch {
	case output == "markdown":
		res.escaped = format.Markdown(diffTitle, tally.String(), []format.Section{breaking, review, problemSection(problems), waived, safe})
	case len(detailed) < len(v.report.Changes)+len(problems):
		res.summary = []string{tally.String() + " (--all lists every change)"}
	default:
		res.summary = []string{tally.String()}
	}
	return res
}

func (v diffView) finding(c compat.Change) diffFinding {
	label := map[compat.Level]string{compat.Breaking: "breaking", compat.Review: "needs review", compat.Safe: "safe"}[c.Level]
	f := diffFinding{Level: &c.Level, Count: c.Count, Places: c.Places, Example: c.Example,
		Finding: diag.Notef(c.Position, string(c.Rule), "%s: %s", label, headline(c)).WithPath(c.Places[0].Path).
			About(diag.Resource{Group: c.Places[0].Group, Kind: c.Places[0].Kind, Version: c.Places[0].Version})}
	hints := otherPlaces(c)
	switch {
	case c.Waiver != nil:
		f.Message, f.Waived = "waived, "+f.Message, c.Waiver.Reason
		hints = append(hints, "waived because: "+c.Waiver.Reason)
	case c.Level >= v.threshold:
		f.Severity = diag.Error
	case c.Level != compat.Safe:
		f.Severity = diag.Warning
	}
	if f.Severity != diag.Note {
		for _, w := range v.report.WaiversFor(c) {
			hints = append(hints, w.Hint())
		}
	}
	f.Hint = strings.Join(hints, "\n")
	return f
}

// headline is a change in one line. JSON output has its places and its example in full.
func headline(c compat.Change) string {
	const longest = 700
	line := diag.Clip(c.Places[0].Resource()+": "+c.Message, longest)
	if c.Count > 1 {
		line += " (in " + diag.Plural(c.Count, "place") + ")"
	}
	return line
}

// otherPlaces returns a line about the places after the first, if there are any.
func otherPlaces(c compat.Change) []string {
	const shown = 5
	var names []string
	for _, place := range c.Places[1:min(len(c.Places), shown+1)] {
		names = append(names, place.String())
	}
	if names == nil {
		return nil
	}
	line := "also at " + strings.Join(names, ", ")
	if more := c.Count - 1 - len(names); more > 0 {
		line += " and " + diag.Number(more) + " more"
	}
	return []string{line}
}

// nearMiss tells where the rule of an unused waiver does apply.
func (v diffView) nearMiss(w waiver.Waiver) string {
	if i := slices.IndexFunc(v.report.Changes, func(c compat.Change) bool {
		return string(c.Rule) == w.Rule && c.Waiver == nil && c.Level != compat.Safe
	}); i >= 0 {
		return "remove it, or correct it: that rule applies to " + v.report.Changes[i].Places[0].String()
	}
	return "remove it if the change has been released"
}

func markdownItem(c compat.Change) []string {
	lines := append([]string{"[" + string(c.Rule) + "] " + headline(c)}, otherPlaces(c)...)
	if c.Waiver != nil {
		lines = append(lines, "waived because: "+c.Waiver.Reason)
	}
	return lines
}

func problemSection(findings diag.List) format.Section {
	section := format.Section{Title: "Other findings"}
	for _, f := range findings {
		section.Items = append(section.Items, []string{f.String()})
	}
	return section
}
