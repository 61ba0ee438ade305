package waiver

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// The paths with a meaning of their own.
const (
	AnySteps      = "**"
	WholeResource = "."
)

func (w *Waiver) steps() (schema.Path, error) {
	if w.Path == WholeResource {
		return nil, nil
	}
	return schema.ParsePath(index.ReplaceAllString(cmp.Or(w.Path, AnySteps), ".$1"))
}

// index matches a step into one entry, as the API server writes it: [0] or [key].
var index = regexp.MustCompile(`\[([^\]"*]+)\]`)

// selectsPath takes the path of a finding, which may be in a schema or in a resource.
func (w *Waiver) selectsPath(text string) bool {
	if w.Path == "" {
		return true
	}
	var path schema.Path
	if text != "" {
		var err error
		path, err = schema.ParsePath(index.ReplaceAllString(text, ".$1"))
		if err != nil {
			return text == w.Path
		}
	}
	cursors := Start([]*Waiver{w})
	for _, step := range path {
		// In a resource, nothing tells an index or a map's key from a field.
		cursors = cursors.step(step, schema.Each)
	}
	return len(cursors.Covering(w.Rule)) > 0
}

// Cursors are the waivers that can still match at or below a place, in the order in which they are written. They let a
// walk over a shared graph match paths without listing them.
type Cursors []cursor

// cursor is a waiver whose path has matched but for rest.
type cursor struct {
	waiver *Waiver
	rest   schema.Path
}

// Start returns the cursors at the root of a resource. The waivers must have passed [Waiver.Check].
func Start(waivers []*Waiver) Cursors {
	var all Cursors
	for _, w := range waivers {
		steps, _ := w.steps()
		all = all.with(cursor{w, steps})
	}
	return all
}

// with adds c, and c past each ** that it is about to match.
func (all Cursors) with(c cursor) Cursors {
	same := func(other cursor) bool { return other.waiver == c.waiver && len(other.rest) == len(c.rest) }
	if !slices.ContainsFunc(all, same) {
		all = append(all, c)
	}
	if len(c.rest) > 0 && c.rest[0] == AnySteps {
		return all.with(cursor{c.waiver, c.rest[1:]})
	}
	return all
}

// Follow returns the cursors some steps further down a schema.
func (all Cursors) Follow(path ...string) Cursors {
	for _, step := range path {
		all = all.step(step)
	}
	return all
}

// step returns the cursors after one step, which goes by any of the names.
func (all Cursors) step(names ...string) Cursors {
	var next Cursors
	for _, c := range all {
		switch {
		case len(c.rest) == 0:
		case c.rest[0] == AnySteps:
			next = next.with(c)
		case slices.Contains(names, c.rest[0]):
			next = next.with(cursor{c.waiver, c.rest[1:]})
		}
	}
	return next
}

// Covering returns the waivers of a rule whose paths end here.
func (all Cursors) Covering(rule string) []*Waiver {
	var waivers []*Waiver
	for _, c := range all {
		if len(c.rest) == 0 && c.waiver.Rule == rule {
			waivers = append(waivers, c.waiver)
		}
	}
	return waivers
}

// Key is equal for cursors that will match the same places.
func (all Cursors) Key() string {
	var key strings.Builder
	for _, c := range all {
		fmt.Fprintf(&key, "%p %d,", c.waiver, len(c.rest))
	}
	return key.String()
}
