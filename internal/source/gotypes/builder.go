package gotypes

import (
	"go/types"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// builder walks Go types into a graph. A node's own keywords are complete when it is returned, while its children are
// slots that are filled later. That is what lets a recursive type refer to itself.
type builder struct {
	*program
	named   map[use[string]]*schema.Node
	fields  map[use[*types.Var]]*schema.Node
	slots   []*schema.Node
	fillers map[*schema.Node]func() *schema.Node

	allOptional     map[*goPackage]bool
	omitToolVersion bool
}

// usage is what the place of a value means for its schema.
type usage struct {
	// inMap says that encoding/json cannot take the value's address to call a pointer method.
	inMap bool
	// objectsOnly says that only an object is of use here, whatever else the type's methods read.
	objectsOnly bool
	// byFields says that the type's own JSON methods are passed over.
	byFields bool
}

// use is a type or a field in one usage.
type use[T comparable] struct {
	of  T
	how usage
}

// useOf drops the parts of a usage that change nothing for t, so that its uses share a node.
func useOf[T comparable](of T, t types.Type, how usage) use[T] {
	how.inMap = how.inMap && hasPointerMarshaler(t)
	how.objectsOnly = how.objectsOnly && unmarshalerOf(t) != nil
	how.byFields = how.byFields && (unmarshalerOf(t) != nil || marshalerOf(t) != nil)
	return use[T]{of, how}
}

func newBuilder(p *program) *builder {
	return &builder{
		program:     p,
		named:       map[use[string]]*schema.Node{},
		fields:      map[use[*types.Var]]*schema.Node{},
		fillers:     map[*schema.Node]func() *schema.Node{},
		allOptional: map[*goPackage]bool{},
	}
}

func (b *builder) slot(filler func() *schema.Node) *schema.Node {
	slot := schema.Any()
	b.slots = append(b.slots, slot)
	b.fillers[slot] = filler
	return slot
}

func (b *builder) fill(slot *schema.Node) *schema.Node {
	if filler := b.fillers[slot]; filler != nil {
		delete(b.fillers, slot)
		*slot = *filler()
	}
	return slot
}

func (b *builder) fillAll() {
	for i := 0; i < len(b.slots); i++ { //nolint:intrange // Filling a slot adds slots.
		b.fill(b.slots[i])
	}
	b.slots = nil
}

// layered returns shape under a layer, and records the layer so that a patch can put another shape below it.
func (b *builder) layered(shape *schema.Node, layer schema.Layer) *schema.Node {
	recorded := layer
	recorded.Apply = func(other *schema.Node) *schema.Node {
		defer b.fillAll()
		return b.layered(other, layer)
	}
	if layer.Fields != nil {
		recorded.Fields = func() *schema.Node {
			defer b.fillAll()
			return layer.Fields()
		}
	}
	return withOrigin(layer.Apply(shape), func(o *schema.Origin) {
		o.Layers = append(slices.Clip(shape.Origin.Layers), recorded)
	})
}

// withOrigin returns a copy of n with an edited copy of its origin.
func withOrigin(n *schema.Node, edit func(*schema.Origin)) *schema.Node {
	c, origin := n.Copy(), *n.Origin
	edit(&origin)
	c.Origin = &origin
	return c
}

func nilable(n *schema.Node) *schema.Node {
	return withOrigin(n, func(o *schema.Origin) { o.Nilable = true })
}

// wire returns a node whose constraints all follow from its Go type.
func wire(props schema.Props) *schema.Node {
	n := schema.New(props)
	n.Origin.Wire = n.Keywords
	return n
}

// doubtful returns an open node that is reported unless a marker or a patch settles its shape. The nearest
// declaration gives the finding its place.
func doubtful(finding diag.Finding) *schema.Node {
	n := schema.Any()
	n.Hints.Problem = &finding
	return n
}

func unsupported(format string, args ...any) *schema.Node {
	return doubtful(diag.Errorf(diag.Position{}, "type-unsupported", format, args...).
		WithHint("tag the field `json:\"-\"`, or give it another type. " +
			"If code of yours does decode it, mark it +crdpatch:as=TYPE or +crdpatch:open"))
}

// placeProblem gives n's problem, if it has no place yet, that of source.
func placeProblem(n *schema.Node, source schema.Source) *schema.Node {
	if n.Hints.Problem == nil || n.Hints.Problem.File != "" {
		return n
	}
	problem := *n.Hints.Problem
	problem.Position = source.Position
	problem.Message = source.Label + ": " + problem.Message
	n = n.Copy()
	n.Hints.Problem = &problem
	return n
}
