package fit

import (
	"container/heap"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

type action int8

const (
	addFields action = iota
	addSummary
	addWholeText
)

// tier is the value of a step. The most valuable comes first, so what fitting gives up is read from the bottom.
type tier int8

const (
	highStructure tier = iota
	topText
	structure
	repeatedStructure
	largeRepeatedStructure
	statusStructure
	topTextIfStructureFits
	text
	repeatedText
	statusText
	largeRepeatedText
	lowStructure
	lowText
	ownWholeText
	importedWholeText
	extraLevels
	extraLevelText
	// `kubectl explain` prints a list's text and its elements' as one, so the second adds least.
	elementText
)

const (
	// topDepth is the depth of the direct fields of spec and status.
	topDepth = 2
	// A repeat is large if it would take more than this share of the budget.
	largeShare = 16
)

func (f *fitter) tierOf(p *place, a action) tier {
	// A field's text is part of the object that lists it, even if what the field holds is a repeat.
	holder := p
	if a != addFields && p.parent != nil {
		holder = p.parent
	}
	large := holder.repeat > f.budget/largeShare
	low := holder.priority == schema.Low || holder.inStatus && large
	high := p.priority == schema.High
	switch {
	case a == addFields:
		return f.structureTier(p, low, large)
	case p.repeatsParentsText():
		return elementText
	case holder.extraLevel && !high:
		return extraLevelText
	case a == addWholeText && p.node.Origin.Imported:
		return importedWholeText
	case a == addWholeText:
		return ownWholeText
	case p.depth <= topDepth && !f.structureFits:
		return topText
	case p.depth <= topDepth || high:
		return topTextIfStructureFits
	case low:
		return lowText
	case p.inStatus && p.depth > topDepth+1:
		return statusText
	case large:
		return largeRepeatedText
	case holder.repeat > 0:
		return repeatedText
	}
	return text
}

func (f *fitter) structureTier(p *place, low, large bool) tier {
	switch {
	case p.priority == schema.High && !p.extraLevel || p.repeat == 0 && f.holdsHigh(p.node):
		return highStructure
	case p.extraLevel:
		return extraLevels
	case low:
		return lowStructure
	case p.inStatus:
		return statusStructure
	case large:
		return largeRepeatedStructure
	case p.repeat > 0:
		return repeatedStructure
	}
	return structure
}

// step is something that can be added to the schema.
type step struct {
	place  *place
	action action
	// rank orders steps: by tier, then shallow before deep, then cheap before costly, then as they were queued.
	rank [3]int
}

func (f *fitter) push(p *place, a action) {
	f.steps++
	s := step{p, a, [3]int{int(f.tierOf(p, a))<<32 | p.depth, 0, f.steps}}
	if a == addFields {
		s.rank[1] = f.closingCost(p)
	}
	f.queue = append(f.queue, s)
	heap.Fix(&f.queue, len(f.queue)-1)
}

// queue is a heap of steps. It is changed in place, as heap.Push and heap.Pop would allocate for each.
type queue []step

func (q *queue) pop() step {
	first, last := (*q)[0], len(*q)-1
	(*q)[0] = (*q)[last]
	*q = (*q)[:last]
	if last > 0 {
		heap.Fix(q, 0)
	}
	return first
}

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue) Push(s any)    { *q = append(*q, s.(step)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (q *queue) Less(i, j int) bool {
	a, b := &(*q)[i].rank, &(*q)[j].rank
	if a[0] != b[0] {
		return a[0] < b[0]
	}
	return a[1] < b[1] || a[1] == b[1] && a[2] < b[2]
}
