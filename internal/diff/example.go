package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// maxExampleBytes keeps a report readable.
const maxExampleBytes = 64 << 10

// example returns a whole resource that shows an edit, or nil.
func (d *differ) example(ctx context.Context, o occurrence) *Example {
	if o.probes == nil {
		return nil
	}
	probes := slices.DeleteFunc(slices.Clone(o.probes(ctx)), func(value any) bool {
		return len(text(value)) > maxExampleBytes
	})
	if len(probes) == 0 {
		return nil
	}
	crd := o.subject.before
	f := frame{subject: o.subject, path: o.path}
	n := asResource(crd.Roots[crd.Version(o.subject.version)])
	for _, step := range o.path {
		f.nodes = append(f.nodes, n)
		f.bases = append(f.bases, d.plainBase(n))
		n = d.effective(cmp.Or(d.below(n, step), d.anything))
	}

	var candidates []Example
	for _, value := range probes {
		candidates = append(candidates, f.around(value))
	}
	if example := d.firstBroken(ctx, o.subject, candidates); example != nil {
		return example
	}

	// A check further up may ask for more than the required fields. Each level keeps the base that pleases it best.
	for level, n := range slices.Backward(f.nodes) {
		bases := d.bases(n)
		if len(bases) == 1 {
			continue
		}
		var objects []resource.Object
		for _, base := range bases {
			f.bases[level] = base
			objects = append(objects, f.around(probes[0]).Object)
		}
		old := d.validator(crd, o.subject.version, objects)
		if old == nil {
			return nil
		}
		faults := make([]int, len(objects))
		for i, object := range objects {
			faults[i] = len(old.Create(ctx, object).Refusals)
		}
		f.bases[level] = bases[slices.Index(faults, slices.Min(faults))]
	}
	for i, value := range probes {
		candidates[i] = f.around(value)
	}
	return d.firstBroken(ctx, o.subject, candidates)
}

// frame is a resource with a hole at path. nodes and bases hold the schema and a value of each level above the hole.
type frame struct {
	subject *subject
	path    schema.Path
	nodes   []*schema.Node
	bases   []any
}

func (f frame) around(value any) Example {
	example := Example{Value: value}
	steps := make([]any, len(f.path))
	for level, step := range slices.Backward(f.path) {
		n := f.nodes[level]
		value = hold(n, f.bases[level], step, value)
		steps[level] = step
		if n.Type == schema.Array {
			steps[level] = 0
		} else if step == schema.Each {
			steps[level] = freshKey(n)
		}
	}
	crd := f.subject.before
	example.Path = yamldoc.Field(steps...)
	example.Object = with(with(value, "apiVersion", crd.Spec.Group+"/"+f.subject.version), "kind", crd.Kind())
	return example
}

// firstBroken returns the first example that the old CRD accepts and the new one refuses or prunes.
func (d *differ) firstBroken(ctx context.Context, s *subject, examples []Example) *Example {
	objects := make([]resource.Object, len(examples))
	for i := range examples {
		objects[i] = examples[i].Object
	}
	before := d.validator(s.before, s.version, objects)
	after := d.validator(s.after, s.version, objects)
	for i := 0; i < len(objects) && before != nil && after != nil; i++ {
		if was := before.Create(ctx, objects[i]); was.Accepted() {
			if is := after.Create(ctx, objects[i]); !is.Accepted() ||
				holdsAll(was.Stored, objects[i]) && !holdsAll(is.Stored, objects[i]) {
				return &examples[i]
			}
		}
	}
	return nil
}

// holdsAll reports whether stored has every value that was sent, nulls included.
func holdsAll(stored, sent any) bool {
	switch sent := sent.(type) {
	case map[string]any:
		object, _ := stored.(map[string]any)
		for name, value := range sent {
			if kept, has := object[name]; !has || !holdsAll(kept, value) {
				return false
			}
		}
		return true
	case []any:
		list, _ := stored.([]any)
		return slices.EqualFunc(list, sent, holdsAll)
	}
	return stored == sent
}
