// Package fit shrinks a CRD to a byte budget. It changes what is checked and described, never what is stored: a fitted
// CRD accepts all that the unfitted one accepts, prunes nothing more, applies the same defaults and merges the same
// way.
//
// It works from the other end: it starts with a schema in which every object is open and nothing is described, and
// adds structure and text, most valuable first, for as long as they fit. The work is thus bounded by the budget, not by
// the size of the schema, and room that one step leaves is used by the next.
package fit

import (
	"container/heap"
	"slices"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// serverAdditions is room for the status, defaults and managed fields that the server stores with a CRD.
const serverAdditions = 2048

// Fit returns the CRD within budget bytes of JSON, and what that cost. A CRD that is
// under budget comes back as it is. The error is a [*TooLargeError].
func Fit(crd *schema.Unrolled, budget int) (*schema.Unrolled, Report, error) {
	report := Report{Budget: budget, Before: crd.Size(schema.TextSizer())}
	report.Size = report.Before
	if report.Size <= budget {
		return crd, report, nil
	}

	f := newFitter(crd, budget)
	if f.room < 0 {
		return nil, report, f.tooLarge()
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
	return fitted, report, nil
}

type fitter struct {
	*measures
	crd    *schema.Unrolled
	budget int
	// room is what is left of the budget.
	room  int
	roots []*place
	queue queue
	// structureFits says that the whole structure fits without text, so that no text may displace any.
	structureFits bool
	steps         int
}

func newFitter(crd *schema.Unrolled, budget int) *fitter {
	f := &fitter{measures: newMeasures(), crd: crd, budget: budget}
	f.structureFits = crd.Size(f.bare) <= budget
	f.room = budget - crd.Size(func(*schema.Node) int { return 0 })
	for i, node := range crd.Roots {
		root := &place{use: rootUse(crd, i), priority: node.Hints.Priority}
		f.room -= f.surface(root.use)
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
	return f.surface(p.use) - f.skeleton(p.use).size
}

// grow takes each queued step that fits, and returns the steps for text that did not.
func (f *fitter) grow() (skipped queue) {
	for len(f.queue) > 0 {
		s := f.queue.pop()
		p := s.place
		cost := 0
		text := s.place.text
		switch s.action {
		case addFields:
			if !p.open {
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
