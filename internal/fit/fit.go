// Package fit shrinks a CRD to a byte budget. It changes what is checked and described, never what is stored: a fitted
// CRD accepts all that the unfitted one accepts, prunes nothing more, applies the same defaults and merges the same
// way.
//
// It works from the other end: it starts with a schema in which every object is open and nothing is described, and
// adds structure and text, most valuable first, for as long as they fit. The work is thus bounded by the budget, not by
// the size of the schema, and room that one step leaves is used by the next.
package fit

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"slices"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// serverAdditions is room for the status, defaults and managed fields that the server stores with a CRD.
const serverAdditions = 2048

// Budget is the most that one CRD may take.
type Budget struct {
	// Bytes are those of its JSON.
	Bytes int
	// Nodes counts its schemas, for each of which the API server spends memory. Zero means no limit.
	Nodes int
}

// maxNesting keeps a CRD within what crdpatch reads: a step into a schema is at most two levels of YAML.
const maxNesting = yamldoc.MaxDepth/2 - 20

// Fit returns the CRD within a budget, and what that cost. A CRD that is within it already comes back as it is.
func Fit(crd *schema.Unrolled, limits Budget) (*schema.Unrolled, Report, error) {
	budget := limits.Bytes
	report := Report{Budget: budget, Before: crd.Size(schema.TextSizer())}
	report.Size = report.Before
	if report.Size <= budget && (limits.Nodes == 0 || crd.Nodes() <= limits.Nodes) && nesting(crd) <= maxNesting {
		return crd, report, nil
	}

	f := newFitter(crd, limits)
	if f.room < 0 {
		return nil, report, f.tooLarge()
	}
	if f.nodeRoom < 0 {
		return nil, report, fmt.Errorf("it has %s nodes with no nested object validated, over the budget of %s",
			diag.Number(limits.Nodes-f.nodeRoom), diag.Number(limits.Nodes))
	}
	reserve := min(serverAdditions, budget/100, f.room)
	if f.structureFits {
		reserve = min(reserve, budget-crd.Size(f.bare))
	}
	f.room -= reserve
	skipped := f.grow()
	if !conversion.HasWebhook(&crd.CRD) {
		f.openAlike(f.roots)
	}
	fitted := f.build(&report)
	if unused := budget - reserve - report.Size; unused > f.room {
		// Rules that had to go left room. More structure could bring them back, so it goes to text.
		f.room = unused
		f.queue = skipped
		heap.Init(&f.queue)
		f.grow()
		fitted = f.build(&report)
	}
	if nesting(fitted) > maxNesting {
		return nil, report, fmt.Errorf("its defaults or list keys are nested more than %d levels deep", maxNesting)
	}
	return fitted, report, nil
}

func nesting(crd *schema.Unrolled) int {
	height := newHeight()
	deepest := 0
	for _, root := range crd.Roots {
		deepest = max(deepest, height(root))
	}
	return deepest
}

type fitter struct {
	*measures
	crd    *schema.Unrolled
	budget int
	// room and nodeRoom are what is left of the budget.
	room, nodeRoom int
	roots          []*place
	queue          queue
	// structureFits says that the whole structure fits without text, so that no text may displace any.
	structureFits bool
	steps         int
}

func newFitter(crd *schema.Unrolled, limits Budget) *fitter {
	budget := limits.Bytes
	f := &fitter{measures: newMeasures(), crd: crd, budget: budget, nodeRoom: cmp.Or(limits.Nodes, math.MaxInt)}
	f.structureFits = crd.Size(f.bare) <= budget
	f.room = budget - crd.Size(func(*schema.Node) int { return 0 })
	for i, node := range crd.Roots {
		root := &place{use: rootUse(crd, i), priority: node.Hints.Priority}
		f.room -= f.surface(root.use).bytes
		f.nodeRoom -= f.surface(root.use).nodes
		if !crd.Spec.Versions[i].Served && !crd.Spec.Versions[i].Storage {
			root.priority = schema.Low
		}
		f.roots = append(f.roots, root)
		f.findRepeats(root)
		f.show(root)
	}
	return f
}

// show puts a place in the schema, whose bytes have been paid for, and queues what can be added to it.
func (f *fitter) show(p *place) {
	if p.node.Description != "" {
		f.push(p, addSummary)
	}
	p.open = f.opens(p)
	if p.open {
		f.push(p, addFields)
	} else {
		f.close(p)
	}
}

func (f *fitter) close(p *place) {
	p.open = false
	children := f.childrenOf(p)
	for i := range children {
		f.show(&children[i])
	}
}

func (f *fitter) closingCost(p *place) int {
	return f.surface(p.use).bytes - f.skeleton(p.use).bytes
}

// grow takes each queued step that fits, and returns the steps for text that did not.
func (f *fitter) grow() (skipped queue) {
	for len(f.queue) > 0 {
		s := f.queue.pop()
		p := s.place
		cost := 0
		nodes := 0
		text := s.place.text
		switch s.action {
		case addFields:
			nodes = f.surface(p.use).nodes - f.skeleton(p.use).nodes
			// The margin is for the lists and the skeletons below the place.
			if !p.open || nodes > f.nodeRoom || p.nesting >= maxNesting-20 {
				continue
			}
			cost = f.closingCost(p)
		case addSummary:
			text = f.summary(p.node)
		case addWholeText:
			text = p.node.Description
		}
		if s.action != addFields {
			cost = schema.TextSize(text) - schema.TextSize(p.text)
		}
		if cost > f.room {
			if s.action != addFields {
				skipped = append(skipped, s)
			}
			continue
		}
		f.room -= cost
		f.nodeRoom -= nodes
		p.text = text
		if s.action == addFields {
			f.close(p)
		} else if text != p.node.Description {
			f.push(p, addWholeText)
		}
	}
	return skipped
}

// openAlike opens in every version what is open in one, or the others would prune what that one stores. places are at
// the same path.
func (f *fitter) openAlike(places []*place) {
	if len(places) < 2 {
		return
	}
	anyOpen := slices.ContainsFunc(places, func(p *place) bool { return p.open })
	below := map[string][]*place{}
	for _, p := range places {
		p.open = p.open || anyOpen && f.opens(p)
		if p.open {
			continue
		}
		for i := range p.children {
			below[p.children[i].step] = append(below[p.children[i].step], &p.children[i])
		}
	}
	for _, alike := range below {
		f.openAlike(alike)
	}
}
