// Package diff tells what a new release of a bundle of CRDs does to the users of the old one.
//
// A change is [Safe] only where that follows from the two schemas: every object that the old CRD accepts under strict
// field validation, and every object that it has stored, is accepted by the new one with nothing pruned. What cannot
// be decided needs [Review].
//
// Each distinct pair of subtrees is compared once, however often it appears.
package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Level says how much a change matters.
type Level int8

// The levels, from mildest to worst.
const (
	// Safe adds or loosens.
	Safe Level = iota
	// Review changes behaviour, or may refuse something.
	Review
	// Breaking refuses or prunes something that was accepted.
	Breaking
)

func (l Level) String() string { return [...]string{"safe", "review", "breaking"}[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// MaxPlaces is the most places that a change lists.
const MaxPlaces = 200

// Change is one difference, with all the places where it appears.
type Change struct {
	Level Level
	Rule  Rule
	// Message says what happens to users at the first place, and why.
	Message string
	// Position is the first place in the new bundle, or in the old one for a CRD that is gone.
	Position diag.Position
	// Places holds the first [MaxPlaces] of Count places, at least one.
	Places []Place
	Count  int
	// Example is nil if none could be built.
	Example *Example
	// Waiver is the one that covers these places, or nil.
	Waiver *waiver.Waiver

	// cause is the part of Message that is the same at every place.
	cause string
}

// Place is a field, a version, or a whole kind.
type Place struct {
	Group   string `json:"group"`
	Kind    string `json:"kind"`
	Version string `json:"version,omitempty"`
	Path    string `json:"path,omitempty"`
}

// Resource returns the kind and the version.
func (p Place) Resource() string {
	if p.Version == "" {
		return p.Kind
	}
	return p.Kind + " " + p.Version
}

func (p Place) String() string {
	if p.Path == "" {
		return p.Resource()
	}
	return p.Resource() + " " + p.Path
}

// Example is a resource that [validate] accepts under the old CRD, and refuses or prunes under the new one.
type Example struct {
	// Path is the field of Object that holds Value, which is the cause.
	Path   string          `json:"path"`
	Value  any             `json:"value"`
	Object resource.Object `json:"object"`
}

// Report is the result of a comparison.
type Report struct {
	// Changes are ordered by level, the worst first, and then by place.
	Changes []Change
	// Unused are the waivers that cover nothing.
	Unused []waiver.Waiver

	byLastStep map[string][]*Change
}

// Compare returns the changes from one bundle to the next. The waivers must have passed
// their check. It fails only if ctx ends.
func Compare(ctx context.Context, before, after *Bundle, waivers []waiver.Waiver) (*Report, error) {
	var ours []*waiver.Waiver
	for i := range waivers {
		code, _ := diag.LookupCode(waivers[i].Rule)
		if slices.Contains(code.Commands, "diff") && code.Topic != diag.TopicFiles || code.Name == conversion.Code {
			ours = append(ours, &waivers[i])
		}
	}
	d := newDiffer()
	d.conversion = after.Conversion
	report := &Report{}
	used := map[*waiver.Waiver]bool{}
	for _, g := range gather(d.bundles(before, after), ours) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		change := d.change(ctx, g)
		for _, w := range g.waivers {
			if strings.Contains(change.Message, w.Match) {
				used[w] = true
				change.Waiver = cmp.Or(change.Waiver, w)
			}
		}
		report.Changes = append(report.Changes, change)
	}
	for _, w := range ours {
		// A loss that is not new is no change, and its waiver still serves generate.
		if !used[w] && w.Rule != conversion.Code {
			report.Unused = append(report.Unused, *w)
		}
	}
	slices.SortStableFunc(report.Changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(a.Places[0].String(), b.Places[0].String()))
	})
	return report, nil
}
