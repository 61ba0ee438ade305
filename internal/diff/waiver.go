package diff

import (
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// waiversOf returns the waivers that apply to a subject, at its root.
func waiversOf(s *subject, waivers []*waiver.Waiver) waiver.Cursors {
	return waiver.Start(slices.DeleteFunc(slices.Clone(waivers), func(w *waiver.Waiver) bool {
		before := s.before.Resource(-1)
		after := s.after.Resource(-1)
		before.Version = s.version
		after.Version = s.version
		return !w.Selects(before) && !w.Selects(after)
	}))
}

// WaiversFor returns the narrowest waivers that cover a change, and no other change in the report. They lack only
// their reason.
func (r *Report) WaiversFor(c Change) []waiver.Waiver {
	w := commonWaiver(c)
	coversOther := slices.ContainsFunc(r.rivals(&w), func(other *Change) bool {
		same := other.Message == c.Message && other.Places[0] == c.Places[0]
		return !same && other.Level != Safe && other.isTouchedBy(&w)
	})
	if !coversOther || c.Count > len(c.Places) {
		return []waiver.Waiver{w}
	}
	var exact []waiver.Waiver
	for _, place := range c.Places {
		exact = append(exact, waiverAt(c, place))
	}
	return exact
}

// rivals returns the changes that a waiver could cover: those with a place that ends as its path does.
func (r *Report) rivals(w *waiver.Waiver) []*Change {
	if r.byLastStep == nil {
		r.byLastStep = map[string][]*Change{}
		for i := range r.Changes {
			steps := map[string]bool{waiver.AnySteps: true}
			for _, place := range r.Changes[i].Places {
				steps[lastStep(place.Path)] = true
			}
			for step := range steps {
				r.byLastStep[step] = append(r.byLastStep[step], &r.Changes[i])
			}
		}
	}
	// In a waiver, [*] also matches a field.
	if step := lastStep(w.Path); step != schema.Each {
		return r.byLastStep[step]
	}
	return r.byLastStep[waiver.AnySteps]
}

// lastStep returns "" for a whole resource.
func lastStep(text string) string {
	path, err := schema.ParsePath(text)
	if err != nil {
		return ""
	}
	return path[len(path)-1]
}

func (c *Change) isTouchedBy(w *waiver.Waiver) bool {
	return c.Rule == Rule(w.Rule) && strings.Contains(c.Message, w.Match) &&
		slices.ContainsFunc(c.Places, func(p Place) bool {
			resource := diag.Resource{Group: p.Group, Kind: p.Kind, Version: p.Version}
			return w.Covers(diag.Finding{Code: w.Rule, Message: c.Message, Resource: resource, Path: p.Path})
		})
}

func waiverAt(c Change, place Place) waiver.Waiver {
	w := waiver.Waiver{Rule: string(c.Rule), Kind: place.Kind, Version: place.Version, Path: place.Path, Match: c.cause}
	if place.Path == "" {
		w.Path = waiver.WholeResource
	}
	return w
}

// commonWaiver selects what all places of a change share. Its match keeps it from covering later changes there.
func commonWaiver(c Change) waiver.Waiver {
	first := c.Places[0]
	w := waiverAt(c, first)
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
			w.Path = waiver.AnySteps + strings.TrimPrefix(slices.Concat(schema.Path{"_"}, suffix).String(), "_")
		}
	}
	return w
}
