package patches

import (
	"errors"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// split returns the operations of a patch that choose a shape, and the others.
func (patch Patch) split() (shaping, rest Patch) {
	shaping = patch
	rest = patch
	shaping.Operations = Operations{As: patch.As, UseFields: patch.UseFields}
	rest.As = ""
	rest.UseFields = false
	return shaping, rest
}

// reshape applies as and useFields. The new shapes may hold types that other patches select, so it goes on until no new
// type appears.
func (p *patcher) reshape(jobs []job) {
	seen := map[schema.TypeName]bool{}
	failures := make([]error, len(jobs))
	for round := 0; len(jobs) > 0; round++ {
		for i, j := range jobs {
			err := p.apply(j.Patch)
			if round == 0 || err == nil {
				failures[i] = err
			}
		}
		known := len(seen)
		schema.Visit(func(_ schema.Path, n *schema.Node) { seen[n.Origin.Type] = true }, schema.Roots(p.crds)...)
		if len(seen) == known {
			break
		}
	}
	for i, j := range jobs {
		p.reportFailure(j, failures[i])
	}
}

// reshaped returns n with the operator's shape under the comments and markers of its declarations: those of the
// selected type and above, or else those of the field alone.
func (op *operator) reshaped(n *schema.Node) *schema.Node {
	layers := n.Origin.Layers
	first := slices.IndexFunc(layers, func(layer schema.Layer) bool { return op.types[layer.Type] })
	if first < 0 {
		first = len(layers)
		for first > 0 && layers[first-1].Type.Name == "" {
			first--
		}
	}
	if op.As != "" && (!op.types[op.StandIn.Origin.Type] || first == len(layers) || layers[first].Fields == nil) {
		return n.Reshaped(op.StandIn, first)
	}
	if byFields := n.ByFields(); byFields != nil {
		return byFields
	}
	if n.Elem != nil {
		return n.WithChild(schema.Each, op.apply(n.Elem))
	}
	op.err = errors.New("useFields needs a named Go type")
	return n
}
