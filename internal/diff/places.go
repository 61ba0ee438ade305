package diff

import (
	"cmp"
	"slices"

	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// subject is a CRD, or one of its versions, in both bundles. A CRD that only one has is on both sides.
type subject struct {
	before, after *schema.Unrolled
	version       string
	pair          *pair
}

// branch is a pair as reached by some paths that no waiver and no grouping tells apart. Branches form a graph as small
// as that of the pairs, from which places are counted without being listed.
type branch struct {
	pair *pair
	// name is the field that leads here, with the steps into its lists and maps.
	name    string
	waivers waiver.Cursors
	// inAtomic says that, on both sides, server-side apply replaces a value above the branch whole.
	inAtomic bool
	// subject is set for a root, and entrances for any other branch.
	subject   *subject
	entrances []entrance
	count     int
}

type entrance struct {
	from *branch
	step string
}

// places returns the number of paths to the branch.
func (s *branch) places() int {
	if s.count == 0 {
		for _, e := range s.entrances {
			s.count = min(s.count+e.from.places(), schema.Huge)
		}
	}
	return s.count
}

// walkUp yields each path to the branch, followed by below, until yield returns false. The first is a shortest.
func (s *branch) walkUp(below schema.Path, yield func(*subject, schema.Path) bool) bool {
	if s.subject != nil {
		return yield(s.subject, below)
	}
	for _, e := range s.entrances {
		if !e.from.walkUp(slices.Concat(schema.Path{e.step}, below), yield) {
			return false
		}
	}
	return true
}

// group is one edit to one type, wherever it appears.
type group struct {
	members []member
	// waivers select every member by its place. Their match is yet to be tried.
	waivers []*waiver.Waiver
}

type member struct {
	branch *branch
	edit   *edit
}

// occurrence is an edit at one place. path leads to the pair.
type occurrence struct {
	*edit
	pair    *pair
	subject *subject
	path    schema.Path
}

func gather(subjects []*subject, waivers []*waiver.Waiver) []*group {
	type key struct {
		level                   Level
		rule                    Rule
		effect, cause, identity string
		// alone keeps apart the edits outside the schemas, where there are no types.
		alone   *edit
		waivers string
	}
	var groups []*group
	known := map[key]*group{}
	for _, s := range branches(subjects, waivers) {
		for i := range s.pair.edits {
			e := &s.pair.edits[i]
			if s.inAtomic && e.inAtomic != nil {
				e = e.inAtomic
			}
			k := key{level: e.level, rule: e.rule, effect: e.effect, cause: e.cause}
			switch {
			case e.rule == GoTypeChecked:
			case s.pair.before == nil:
				k.alone = e
			case len(e.field) > 0:
				k.identity = e.field.String()
			default:
				k.identity = cmp.Or(typeIdentity(s.pair.before), s.name)
			}
			covering := s.waivers.Follow(e.field...).Covering(string(e.rule))
			k.waivers = waiver.Start(covering).Key()
			if known[k] == nil {
				known[k] = &group{waivers: covering}
				groups = append(groups, known[k])
			}
			known[k].members = append(known[k].members, member{s, e})
		}
	}
	return groups
}

// typeIdentity returns what marks a node as the use of a named type, which a CRD does not record. It is "" for a plain
// value, which is known only by the name of its field.
func typeIdentity(n *schema.Node) string {
	core := n.Core()
	if len(core.Fields) == 0 && core.Pattern == "" && len(core.Enum) == 0 {
		return ""
	}
	return text([]any{n.Type, core.FieldNames(), core.Pattern, core.Enum})
}

// branches returns the graph breadth first.
func branches(subjects []*subject, waivers []*waiver.Waiver) []*branch {
	type key struct {
		pair          *pair
		name, waivers string
		inAtomic      bool
	}
	var queue []*branch
	for _, s := range subjects {
		queue = append(queue, &branch{pair: s.pair, waivers: waiversOf(s, waivers), subject: s, count: 1})
	}
	known := map[key]*branch{}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		for _, l := range from.pair.below {
			next := &branch{pair: l.pair, name: l.step, waivers: from.waivers.Follow(l.step)}
			if l.step == schema.Each {
				next.name = from.name + l.step
			}
			next.inAtomic = from.inAtomic || from.pair.isAtomic()
			k := key{next.pair, next.name, next.waivers.Key(), next.inAtomic}
			if known[k] == nil {
				known[k] = next
				queue = append(queue, next)
			}
			known[k].entrances = append(known[k].entrances, entrance{from, l.step})
		}
	}
	return queue
}

// occurrences returns the first MaxPlaces places, with those that users write before those under status, and the number
// of all.
func (g *group) occurrences() (listed []occurrence, count int) {
	for _, m := range g.members {
		count = min(count+m.branch.places(), schema.Huge)
		m.branch.walkUp(nil, func(s *subject, path schema.Path) bool {
			if len(listed) < MaxPlaces {
				listed = append(listed, occurrence{m.edit, m.branch.pair, s, path})
			}
			return len(listed) < MaxPlaces
		})
	}
	weight := func(o occurrence) int {
		if len(o.path) > 0 && o.path[0] == "status" {
			return schema.Huge + len(o.path)
		}
		return len(o.path)
	}
	slices.SortStableFunc(listed, func(a, b occurrence) int { return cmp.Compare(weight(a), weight(b)) })
	return listed, count
}

func (o occurrence) fieldPath() schema.Path { return slices.Concat(o.path, o.field) }

func (o occurrence) place() Place {
	return Place{
		Group: o.subject.before.Spec.Group, Kind: o.subject.before.Kind(), Version: o.subject.version,
		Path: o.fieldPath().String(),
	}
}
