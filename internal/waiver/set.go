package waiver

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Set is the waivers of one run, and remembers which have accepted a finding. It is not safe for concurrent use. A nil
// Set accepts nothing.
type Set struct {
	waivers []Waiver
	used    map[int]bool
}

// NewSet takes waivers that have passed [Waiver.Check].
func NewSet(waivers []Waiver) *Set { return &Set{waivers: waivers, used: map[int]bool{}} }

// Filter returns the findings that no waiver accepts.
func (s *Set) Filter(findings diag.List) diag.List {
	if s == nil || len(s.waivers) == 0 {
		return findings
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool {
		if f.Severity == diag.Note {
			return false
		}
		covered := false
		for i := range s.waivers {
			if s.waivers[i].Covers(f) {
				s.used[i] = true
				covered = true
			}
		}
		return covered
	})
}

// Scope is what a run could have found.
type Scope struct {
	// Commands are as in [diag.Code].
	Commands []string
	// Resources, if set, are all that the run looked at.
	Resources []diag.Resource
}

// Unused warns of each waiver that has accepted nothing, although the run could have raised its finding.
func (s *Set) Unused(scope Scope) diag.List {
	if s == nil {
		return nil
	}
	var findings diag.List
	for i := range s.waivers {
		w := &s.waivers[i]
		if !s.used[i] && scope.includes(w) {
			findings = append(findings, diag.Warningf(w.At, "waiver-unused", "the waiver of %s matches no finding", w).
				WithPath(w.Path).WithHint("remove it, or correct it"))
		}
	}
	return findings
}

func (s Scope) includes(w *Waiver) bool {
	code, _ := diag.LookupCode(w.Rule)
	// Each command reads other files, so none knows that a waiver for a fault in a file is of no use.
	if code.Topic == diag.TopicFiles {
		return false
	}
	raises := slices.ContainsFunc(code.Commands, func(command string) bool {
		return slices.Contains(s.Commands, command)
	})
	return raises && (s.Resources == nil || w.Kind == "" || slices.ContainsFunc(s.Resources, w.selectsKind))
}

// Offer returns the findings without repeats. Each that is often intended has the narrowest waiver that covers it and
// its repeats in its hint.
func Offer(findings diag.List) diag.List {
	var offered diag.List
	for _, repeats := range findings.Grouped() {
		f := repeats[0]
		code, _ := diag.LookupCode(f.Code)
		if code.Waiver == diag.WaiverOffered && f.Severity != diag.Note && !strings.Contains(f.Hint, hintStart) {
			w := narrowest(repeats)
			f.Hint = strings.TrimPrefix(f.Hint+"\n"+w.Hint(), "\n")
		}
		offered = append(offered, f)
	}
	return offered
}

func narrowest(repeats diag.List) Waiver {
	first := repeats[0]
	w := Waiver{
		Rule: first.Code, Kind: first.Kind, Version: first.Version, Path: first.Path,
		Match: cmp.Or(first.Subject, first.Message),
	}
	for _, f := range repeats[1:] {
		if f.Kind != w.Kind {
			w.Kind = ""
		}
		if f.Version != w.Version {
			w.Version = ""
		}
		if f.Path != w.Path {
			w.Path = ""
		}
	}
	return w
}
