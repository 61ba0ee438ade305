package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// view turns a comparison into what diff prints.
type view struct {
	// report is nil if a side could not be read. problems are the findings from reading.
	report    *Report
	problems  diag.List
	threshold Level
	all       bool
}

// detailedFinding is a finding with what JSON output adds for a change.
type detailedFinding struct {
	diag.Finding
	Level   *Level   `json:"level,omitempty"`
	Count   int      `json:"count,omitempty"`
	Places  []Place  `json:"places,omitempty"`
	Example *Example `json:"example,omitempty"`
	Waived  string   `json:"waived,omitempty"`
}

type counts struct {
	Breaking int `json:"breaking"`
	Review   int `json:"review"`
	Safe     int `json:"safe"`
	Waived   int `json:"waived"`
}

func (t counts) String() string {
	if t == (counts{}) {
		return "no changes"
	}
	line := fmt.Sprintf("%s breaking, %s to review, %s safe", diag.Number(t.Breaking), diag.Number(t.Review),
		diag.Number(t.Safe))
	if t.Waived > 0 {
		line += ", " + diag.Number(t.Waived) + " waived"
	}
	return line
}

const title = "CRD compatibility"

func (v view) result() report.Result {
	res := report.Result{Findings: v.problems}
	if v.report == nil {
		res.Comment = report.Comment{
			Title: title, Summary: "The bundles could not be compared.",
			Sections: []report.Section{problemSection(res.Findings)},
		}
		return res
	}
	for _, w := range v.report.Unused {
		res.Findings = append(res.Findings, diag.Warningf(w.At, "waiver-unused", "the waiver of %s matches no change",
			&w).WithPath(w.Path).WithHint(v.nearMiss(w)))
	}
	problems := res.Findings.Sorted()

	var tally counts
	detailed := []detailedFinding{}
	breaking := report.Section{Title: "Breaking"}
	review := report.Section{Title: "Needs review"}
	waived := report.Section{Title: "Waived", Folded: true}
	safe := report.Section{Title: "Safe", Folded: true}
	for _, c := range v.report.Changes {
		section, count := &safe, &tally.Safe
		switch {
		case c.Waiver != nil:
			section = &waived
			count = &tally.Waived
		case c.Level == Breaking:
			section = &breaking
			count = &tally.Breaking
		case c.Level == Review:
			section = &review
			count = &tally.Review
		}
		*count++
		section.Items = append(section.Items, markdownItem(c))
		if f := v.finding(c); v.all || f.Severity != diag.Note {
			res.Findings = append(res.Findings, f.Finding)
			detailed = append(detailed, f)
		}
	}
	for _, f := range problems {
		detailed = append(detailed, detailedFinding{Finding: f})
	}

	res.Details = map[string]any{"findings": detailed, "summary": tally}
	res.Comment = report.Comment{
		Title: title, Summary: tally.String(),
		Sections: []report.Section{breaking, review, problemSection(problems), waived, safe},
	}
	res.Summary = []string{tally.String()}
	if len(detailed) < len(v.report.Changes)+len(problems) {
		res.Summary[0] += " (--all lists every change)"
	}
	return res
}

func (v view) finding(c Change) detailedFinding {
	label := map[Level]string{Breaking: "breaking", Review: "needs review", Safe: "safe"}[c.Level]
	f := detailedFinding{Level: &c.Level, Count: c.Count, Places: c.Places, Example: c.Example,
		Finding: diag.Notef(c.Position, string(c.Rule), "%s: %s", label, headline(c)).WithPath(c.Places[0].Path).
			About(diag.Resource{Group: c.Places[0].Group, Kind: c.Places[0].Kind, Version: c.Places[0].Version})}
	hints := otherPlaces(c)
	if c.Rule == FieldNotStored && c.Example != nil {
		hints = append(hints, "for example: "+diag.Clip(text(c.Example.Object), 500))
	}
	if c.Rule == FieldNotStored {
		hints = append(hints, conversion.Hint)
	}
	switch {
	case c.Waiver != nil:
		f.Message = "waived, " + f.Message
		f.Waived = c.Waiver.Reason
		hints = append(hints, "waived because: "+c.Waiver.Reason)
	case c.Level >= v.threshold:
		f.Severity = diag.Error
	case c.Level != Safe:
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
func headline(c Change) string {
	const longest = 700
	line := diag.Clip(c.Places[0].Resource()+": "+c.Message, longest)
	if c.Count > 1 {
		line += " (in " + diag.Plural(c.Count, "place") + ")"
	}
	return line
}

// otherPlaces returns a line about the places after the first, if there are any.
func otherPlaces(c Change) []string {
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
func (v view) nearMiss(w waiver.Waiver) string {
	if i := slices.IndexFunc(v.report.Changes, func(c Change) bool {
		return string(c.Rule) == w.Rule && c.Waiver == nil && c.Level != Safe
	}); i >= 0 {
		return "remove it, or correct it: that rule applies to " + v.report.Changes[i].Places[0].String()
	}
	return "remove it if the change has been released"
}

func markdownItem(c Change) []string {
	lines := append([]string{"[" + string(c.Rule) + "] " + headline(c)}, otherPlaces(c)...)
	if c.Waiver != nil {
		lines = append(lines, "waived because: "+c.Waiver.Reason)
	}
	return lines
}

func problemSection(findings diag.List) report.Section {
	section := report.Section{Title: "Other findings"}
	for _, f := range findings {
		section.Items = append(section.Items, []string{f.String()})
	}
	return section
}
