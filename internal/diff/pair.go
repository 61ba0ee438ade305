package diff

import (
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/diff/internal/pattern"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// pair is two subtrees that differ. A pair with no nodes holds edits from outside the schemas.
type pair struct {
	before, after *schema.Node
	edits         []edit
	below         []link
	// inputChanged says that, through an edit that is safe in itself, a check may see another value here than it did: a
	// null that was dropped, a new default, or another CEL type. inputChangedBelow says so of any pair below.
	inputChanged, inputChangedBelow bool
}

type link struct {
	step string
	pair *pair
}

func (p *pair) add(e edit) { p.edits = append(p.edits, e) }

func (p *pair) link(step string, child *pair) {
	if child != nil {
		p.below = append(p.below, link{step, child})
		p.inputChangedBelow = p.inputChangedBelow || child.inputChanged || child.inputChangedBelow
	}
}

func (p *pair) child(step string) *pair {
	if i := slices.IndexFunc(p.below, func(l link) bool { return l.step == step }); i >= 0 {
		return p.below[i].pair
	}
	return nil
}

// differ holds what one comparison remembers.
type differ struct {
	// Digests ignore descriptions, so they find more repeats than the identity of nodes does.
	digestOf func(*schema.Node) uint64
	sizeOf   func(*schema.Node) int
	pairs    map[[2]uint64]*pair
	// anything is the schema of a value that the server keeps without a look.
	anything *schema.Node
	// effective returns a node with what the server implies spelt out.
	effective func(*schema.Node) *schema.Node
	// unknownKeywordIn returns a keyword at or below a node that this package does not understand, or "".
	unknownKeywordIn func(*schema.Node) string
	strings          map[pattern.Query]found
	conditions       map[string]*condition
	// tried counts the searches for an example.
	tried      map[*pair]int
	conversion *config.Conversion
}

func newDiffer() *differ {
	return &differ{
		digestOf: schema.Digester(), sizeOf: schema.BareSizer(), pairs: map[[2]uint64]*pair{}, anything: schema.Any(),
		effective: schema.Once(spellOut), unknownKeywordIn: schema.Memo(findUnknownKeyword),
		strings: map[pattern.Query]found{}, conditions: map[string]*condition{}, tried: map[*pair]int{},
	}
}

func (d *differ) same(a, b *schema.Node) bool { return d.digestOf(a) == d.digestOf(b) }

// compare returns nil for subtrees that mean the same.
func (d *differ) compare(before, after *schema.Node) *pair {
	key := [2]uint64{d.digestOf(before), d.digestOf(after)}
	p, known := d.pairs[key]
	if known || key[0] == key[1] {
		return p
	}
	p = &pair{before: d.effective(before), after: d.effective(after)}
	p.setGoTypeChecksAside()
	if d.same(after, d.anything) {
		d.forgotten(p)
	} else if d.types(p) && d.embedding(p) {
		for _, compare := range []func(*pair){
			d.fields, d.required, d.values, d.counts, d.logic, d.nullable, d.defaults, d.listType, d.mapType, d.rules,
			d.unknownKeywords, d.checkInputs,
		} {
			compare(p)
		}
		p.joinBounds()
		// That an open subtree checks less goes without saying.
		if d.opens(p) {
			p.edits = slices.DeleteFunc(p.edits, func(e edit) bool {
				return e.level == Safe && e.rule != SubtreeOpened && e.rule != RuleRemoved
			})
		}
	}
	if p.edits == nil && p.below == nil && !p.inputChanged {
		p = nil
	}
	d.pairs[key] = p
	return p
}

// forgotten compares a node that lies in a subtree that is now open. Nothing there is refused or pruned, so it reports
// only what else the server stops doing.
func (d *differ) forgotten(p *pair) {
	p.inputChanged = true
	d.defaults(p)
	d.listType(p)
	d.mapType(p)
	d.rules(p)
	for step, child := range p.before.Children() {
		p.link(step, d.compare(child, d.anything))
	}
}

// isAtomic reports whether server-side apply replaces the value whole on both sides. It does so with any list that has
// no schema.
func (p *pair) isAtomic() bool {
	if p.before == nil || !p.before.IsAtomic() {
		return false
	}
	return p.after.IsAtomic() || p.before.Type == schema.Array && p.after.Type == ""
}
