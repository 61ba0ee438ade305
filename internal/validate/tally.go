package validate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// tally counts the documents of a run.
type tally struct {
	// Checked counts the objects that were checked, of which Updates replaced an old one and Invalid had errors.
	Checked int `json:"checked"`
	Updates int `json:"updates"`
	Invalid int `json:"invalid"`
	// Skipped counts the objects whose kind has no CRD. SkippedKinds names them.
	Skipped      int           `json:"skipped"`
	SkippedKinds []skippedKind `json:"skippedKinds"`
	// SkippedPaths are the templates, patches and kustomizations that give no whole objects.
	SkippedPaths []skippedPath `json:"skippedPaths"`
	// Ignored counts the documents that are no objects for a server.
	Ignored int `json:"ignored"`
	// Variables counts the values that are wrong only until Flux fills them in.
	Variables int `json:"variables"`
}

type skippedKind struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Count int    `json:"count"`
}

type skippedPath struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (t *tally) skip(r diag.Resource) {
	t.Skipped++
	order := func(k skippedKind, r diag.Resource) int {
		return cmp.Or(cmp.Compare(k.Group, r.Group), cmp.Compare(k.Kind, r.Kind))
	}
	i, found := slices.BinarySearchFunc(t.SkippedKinds, r, order)
	if !found {
		t.SkippedKinds = slices.Insert(t.SkippedKinds, i, skippedKind{Group: r.Group, Kind: r.Kind})
	}
	t.SkippedKinds[i].Count++
}

func (t *tally) headline() string {
	line := fmt.Sprintf("%s checked, %s invalid, %s of other kinds skipped", diag.Plural(t.Checked, "resource"),
		diag.Number(t.Invalid), diag.Number(t.Skipped))
	if t.Updates > 0 {
		line += fmt.Sprintf("; %s checked as updates", diag.Number(t.Updates))
	}
	return line
}

// skipped names all that was not checked.
func (t *tally) skipped() []string {
	var lines []string
	for _, k := range t.SkippedKinds {
		lines = append(lines,
			fmt.Sprintf("%s %s: no CRD", diag.Number(k.Count), strings.TrimSuffix(k.Kind+"."+k.Group, ".")))
	}
	for _, p := range t.SkippedPaths {
		lines = append(lines, p.Path+": "+p.Reason)
	}
	if t.Variables > 0 {
		lines = append(lines, diag.Plural(t.Variables, "value")+": Flux fills in a ${variable}")
	}
	return lines
}
