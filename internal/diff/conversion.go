package diff

import (
	"cmp"
	"context"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// newLosses returns what the versions of the new CRD lose between them, and those of the old one did not.
func (d *differ) newLosses(old, crd *schema.Unrolled) []*subject {
	if d.conversion.IsExternal(&crd.CRD) {
		return nil
	}
	key := func(crd *schema.Unrolled, loss conversion.Loss) string {
		return crd.Spec.Versions[loss.From].Name + " " + crd.Spec.Versions[loss.To].Name + " " + loss.Path.String()
	}
	known := map[string]bool{}
	for _, loss := range conversion.Losses(&old.CRD) {
		known[key(old, loss)] = true
	}
	var subjects []*subject
	for _, loss := range conversion.Losses(&crd.CRD) {
		if !known[key(crd, loss)] {
			subjects = append(subjects, d.loss(old, crd, loss))
		}
	}
	return subjects
}

// loss is breaking if the old CRD took the field. Its example is an object that the pruning version would cut.
func (d *differ) loss(old, crd *schema.Unrolled, loss conversion.Loss) *subject {
	name := crd.Spec.Versions[loss.From].Name
	last := len(loss.Path) - 1
	e := edit{
		level: Review, rule: FieldNotStored, field: loss.Path, effect: "data will be lost",
		cause: loss.Describe(&crd.CRD),
	}
	var field *schema.Node
	if from := old.Version(name); from >= 0 {
		field = old.Roots[from].At(loss.Declared)
	}
	if field == nil {
		e.position = crd.SourceOf(loss.From, loss.Declared, "").Position
		return &subject{old, crd, name, &pair{edits: []edit{e}}}
	}

	pruning := crd.WithRoots(func(int, *schema.Node) *schema.Node { return crd.Roots[loss.To] })
	root := &pair{before: asResource(old.Roots[old.Version(name)]), after: crd.Roots[loss.To]}
	p := root
	for _, step := range loss.Path[:last] {
		next := &pair{
			before: d.effective(cmp.Or(d.below(p.before, step), d.anything)),
			after:  cmp.Or(d.below(p.after, step), d.anything),
		}
		p.link(step, next)
		p = next
	}
	e.level = Breaking
	e.field = loss.Path[last:]
	e.position = crd.SourceOf(loss.From, loss.Declared, "").Position
	e.probes = func(context.Context) []any {
		step := loss.Path[last]
		value := d.sample(cmp.Or(d.below(p.before, step), d.anything), 0)
		if step == schema.Each {
			step = freshKey(p.before, p.after)
		}
		return d.holders(p.before, step, value)
	}
	p.add(e)
	return &subject{old, pruning, name, root}
}
