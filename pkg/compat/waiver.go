package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Waiver accepts the changes of one rule at some places. A selector that is left out matches everything.
type Waiver struct {
	Rule Rule `json:"rule"`
	// Kind is Kind or Kind.group.
	Kind    string `json:"kind,omitempty"`
	Version string `json:"version,omitempty"`
	// Path is a field path, in which ** stands for any number of steps. A single dot is the resource itself.
	Path   string `json:"path,omitempty"`
	Reason string `json:"reason"`
	// At is where the waiver is written.
	At diag.Position `json:"-"`
}

// Check returns the mistakes in a waiver. The Path of each is the key at fault.
func (w *Waiver) Check() diag.List {
	var findings diag.List
	mistake := func(key, hint, format string, args ...any) {
		findings = append(findings, diag.Errorf(w.At, "waiver-invalid", format, args...).WithPath(key).WithHint(hint))
	}
	if w.Rule == "" {
		mistake("rule", "copy the code in brackets from the finding", "a waiver needs a rule")
	} else if !slices.Contains(Rules(), string(w.Rule)) {
		mistake("rule", cmp.Or(diag.DidYouMean(string(w.Rule), Rules()), "the rules are "+strings.Join(Rules(), ", ")), "unknown rule %q", w.Rule)
	}
	if _, err := w.steps(); err != nil {
		mistake("path", "", "%v", err)
	}
	if strings.TrimSpace(w.Reason) == "" {
		mistake("reason", "say why the change does no harm, for whoever reads the report", "a waiver needs a reason")
	}
	return findings
}

func (w *Waiver) String() string {
	if where := strings.Join(strings.Fields(w.Kind+" "+w.Version+" "+w.Path), " "); where != "" {
		return fmt.Sprintf("%s at %s", w.Rule, where)
	}
	return string(w.Rule)
}

const anySteps, noSteps = "**", "."

func (w *Waiver) steps() (schema.Path, error) {
	if w.Path == noSteps {
		return nil, nil
	}
	return schema.ParsePath(cmp.Or(w.Path, anySteps))
}

// cursor is a waiver whose path has matched but for rest.
type cursor struct {
	waiver *Waiver
	rest   schema.Path
}

// cursors are the waivers that can still match at or below a place, in the order in which they are written.
type cursors []cursor

func compileWaivers(waivers []Waiver) (cursors, error) {
	var all cursors
	for i := range waivers {
		if findings := waivers[i].Check(); findings != nil {
			return nil, &diag.UsageError{Findings: findings}
		}
		steps, _ := waivers[i].steps()
		all = all.with(cursor{&waivers[i], steps})
	}
	return all, nil
}

// with adds c, and c past each ** that it is about to match.
func (all cursors) with(c cursor) cursors {
	if !slices.ContainsFunc(all, func(other cursor) bool { return other.waiver == c.waiver && len(other.rest) == len(c.rest) }) {
		all = append(all, c)
	}
	if len(c.rest) > 0 && c.rest[0] == anySteps {
		return all.with(cursor{c.waiver, c.rest[1:]})
	}
	return all
}

func (all cursors) within(s *subject) cursors {
	return slices.DeleteFunc(slices.Clone(all), func(c cursor) bool {
		w := c.waiver
		return w.Kind != "" && !s.before.Is(w.Kind) && !s.after.Is(w.Kind) || w.Version != "" && w.Version != s.version
	})
}

func (all cursors) follow(path ...string) cursors {
	for _, step := range path {
		var next cursors
		for _, c := range all {
			switch {
			case len(c.rest) == 0:
			case c.rest[0] == anySteps:
				next = next.with(c)
			case c.rest[0] == step:
				next = next.with(cursor{c.waiver, c.rest[1:]})
			}
		}
		all = next
	}
	return all
}

// covering returns the waivers of a rule whose paths end here.
func (all cursors) covering(rule Rule) []*Waiver {
	var waivers []*Waiver
	for _, c := range all {
		if len(c.rest) == 0 && c.waiver.Rule == rule {
			waivers = append(waivers, c.waiver)
		}
	}
	return waivers
}

func (all cursors) key() string {
	var key []byte
	for _, c := range all {
		key = fmt.Appendf(key, "%p %d,", c.waiver, len(c.rest))
	}
	return string(key)
}

// WaiverFor returns a narrow waiver that covers the listed places of a change. It lacks only its reason.
func WaiverFor(c Change) Waiver {
	first := c.Places[0]
	w := Waiver{Rule: c.Rule, Kind: first.Kind, Path: first.Path}
	if first.Path == "" {
		w.Version, w.Path = first.Version, noSteps
	}
	// The path of a whole resource is empty, and has no steps.
	suffix, _ := schema.ParsePath(first.Path)
	for _, place := range c.Places[1:] {
		if place.Kind != w.Kind {
			w.Kind = ""
		}
		if place.Version != w.Version {
			w.Version = ""
		}
		if place.Path != first.Path {
			path, _ := schema.ParsePath(place.Path)
			for len(suffix) > len(path) || !slices.Equal(suffix, path[len(path)-len(suffix):]) {
				suffix = suffix[1:]
			}
			w.Path = anySteps + strings.TrimPrefix(slices.Concat(schema.Path{"_"}, suffix).String(), "_")
		}
	}
	return w
}
