package generate

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/crdpatch"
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

	// readAsWritten holds the types whose UnmarshalJSON is being passed over.
	readAsWritten             map[types.Type]bool
	allOptional               map[*goPackage]bool
	patched                   map[*declaration]bool
	typePatches, fieldPatches []crdpatch.Patch
}

// use is a type or field, and whether encoding/json can take its address to call a pointer method. It cannot in a
// map's value.
type use[T comparable] struct {
	of          T
	addressable bool
}

func newBuilder(p *program) *builder {
	return &builder{
		program: p, named: map[use[string]]*schema.Node{}, fields: map[use[*types.Var]]*schema.Node{},
		fillers: map[*schema.Node]func() *schema.Node{}, allOptional: map[*goPackage]bool{}, patched: map[*declaration]bool{},
		readAsWritten: map[types.Type]bool{},
	}
}

func (b *builder) slot(filler func() *schema.Node) *schema.Node {
	slot := schema.Any()
	b.slots, b.fillers[slot] = append(b.slots, slot), filler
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
		WithHint("tag the field `json:\"-\"`, or give it another type. If code of yours does decode it, mark it +crdpatch:as=TYPE or +crdpatch:open"))
}

// placeProblem gives n's problem, if it has no place yet, that of source.
func placeProblem(n *schema.Node, source schema.Source) *schema.Node {
	if n.Hints.Problem == nil || n.Hints.Problem.File != "" {
		return n
	}
	n, problem := n.Copy(), *n.Hints.Problem
	problem.Position, problem.Message = source.Position, source.Label+": "+problem.Message
	n.Hints.Problem = &problem
	return n
}

func (b *builder) typeNode(t types.Type, addressable bool) *schema.Node {
	return b.typeNodeAt(t, addressable, schema.Source{})
}

// typeNodeAt returns the schema of t as written in the declaration at source.
func (b *builder) typeNodeAt(t types.Type, addressable bool, source schema.Source) *schema.Node {
	elem := func(t types.Type, addressable bool) *schema.Node {
		return b.slot(func() *schema.Node {
			n := placeProblem(b.typeNodeAt(t, addressable, source), source)
			if n.Origin.File == "" {
				n = withOrigin(n, func(o *schema.Origin) { o.Source = source })
			}
			return n
		})
	}
	switch t := t.(type) {
	case *types.Alias:
		return b.aliasNode(t, addressable)
	case *types.Named:
		return b.namedNode(t, addressable)
	case *types.Basic:
		return basicNode(t)
	case *types.Pointer:
		return nilable(b.typeNodeAt(t.Elem(), true, source))
	case *types.Slice:
		if isByte(t.Elem()) {
			return nilable(wire(schema.Props{Type: schema.String, Format: "byte"}))
		}
		return nilable(wire(schema.Props{Type: schema.Array})).WithChild(schema.Each, elem(t.Elem(), true))
	case *types.Array:
		list := wire(schema.Props{Type: schema.Array, MinItems: new(t.Len()), MaxItems: new(t.Len())})
		return list.WithChild(schema.Each, elem(t.Elem(), addressable))
	case *types.Map:
		return b.mapNode(t, elem(t.Elem(), false))
	case *types.Struct:
		if n := b.customNode(t, addressable); n != nil {
			return n
		}
		n, embedded := b.structNode(t, addressable)
		return b.constrainEmbedded(n, embedded)
	case *types.Interface:
		if t.Empty() {
			return nilable(schema.Any())
		}
		return unsupported("JSON cannot be decoded into an interface with methods")
	}
	return unsupported("JSON cannot carry a %s", types.TypeString(t, (*types.Package).Name))
}

func isByte(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.Uint8 && lookupMethod(t, "MarshalJSON") == nil && lookupMethod(t, "MarshalText") == nil
}

func (b *builder) mapNode(t *types.Map, values *schema.Node) *schema.Node {
	props := schema.Props{Type: schema.Object}
	basic, _ := t.Key().Underlying().(*types.Basic)
	switch {
	case basic != nil && basic.Info()&types.IsString != 0, lookupMethod(t.Key(), "MarshalText") != nil:
	case basic != nil && basic.Info()&types.IsInteger != 0:
		props.XValidations = integerKeysRule(basic)
	default:
		return unsupported("JSON cannot carry a map whose key is %s: a key is a string, an integer or a TextMarshaler",
			types.TypeString(t.Key(), (*types.Package).Name))
	}
	if value, ok := types.Unalias(t.Elem()).(*types.Interface); ok && value.Empty() && props.XValidations == nil {
		return nilable(shapeOf(schema.Object))
	}
	// The server deletes a null that is not declared, and to a free-form value it is data.
	return nilable(wire(props)).WithChild(schema.Each, b.slot(func() *schema.Node {
		if n := b.fill(values); n.Type != "" || !n.KeepsUnknown() {
			return n
		}
		return values.With(func(p *schema.Props) { p.Nullable = true })
	}))
}

func typeName(object *types.TypeName, t types.Type) schema.TypeName {
	if object.Pkg() == nil {
		return schema.TypeName{Name: object.Name()}
	}
	return schema.TypeName{Package: object.Pkg().Path(), Name: types.TypeString(t, nil)[len(object.Pkg().Path())+1:]}
}

func (b *builder) aliasNode(t *types.Alias, addressable bool) *schema.Node {
	d := b.declarationOf(t.Obj())
	if d == nil {
		return b.typeNode(t.Rhs(), addressable)
	}
	source := b.source(d, d.pos)
	n := b.declared(d, nil, func() *schema.Node { return b.typeNodeAt(t.Rhs(), addressable, source) })
	b.collectPatches(d)
	return withOrigin(n, func(o *schema.Origin) { o.Aliases = append(slices.Clip(o.Aliases), typeName(t.Obj(), t)) })
}

func (b *builder) namedNode(t *types.Named, addressable bool) *schema.Node {
	key := use[string]{typeName(t.Obj(), t).String(), addressable || !hasPointerMarshaler(t)}
	if n := b.named[key]; n != nil {
		return n
	}
	// Only a type that is nothing but itself, such as a pointer to itself, gets to see this.
	b.named[key] = schema.Any()
	b.named[key] = b.buildNamed(t, key.addressable)
	return b.named[key]
}

func (b *builder) buildNamed(t *types.Named, addressable bool) *schema.Node {
	var n *schema.Node
	name, d := typeName(t.Obj(), t), b.declarationOf(t.Obj())
	if known := knownTypes[name.String()]; known != nil {
		n = known()
	} else if d == nil {
		n = b.typeNode(t.Underlying(), addressable)
	} else {
		var embedded []*declaration
		n = b.declared(d, t, func() (n *schema.Node) {
			n, embedded = b.definedShape(t, d, addressable)
			return n
		})
		n = b.constrainEmbedded(n, embedded)
		b.checkOneOf(n, d)
		b.collectPatches(d)
	}
	return withOrigin(n, func(o *schema.Origin) {
		if o.Type.Name != "" {
			o.Aliases = append(slices.Clip(o.Aliases), o.Type)
		}
		o.Type, o.TypeDoc = name, n.Description
	})
}

// definedShape returns the schema of a named type before its markers.
func (b *builder) definedShape(t *types.Named, d *declaration, addressable bool) (*schema.Node, []*declaration) {
	standIn := b.markersOf(d).standIn
	if standIn == nil || standIn.value != d.label {
		if n := b.customNode(t, addressable); n != nil {
			return n, nil
		}
	}
	if base := b.baseType(d); base != nil && b.customNode(base, addressable) == nil && knownTypes[typeName(base.Obj(), base).String()] == nil {
		return b.namedNode(base, addressable), nil
	}
	if structType, ok := t.Underlying().(*types.Struct); ok {
		return b.structNode(structType, addressable)
	}
	return b.typeNodeAt(t.Underlying(), addressable, b.source(d, d.pos)), nil
}

// baseType returns B for `type A B`. A inherits B's markers, though not its methods.
func (b *builder) baseType(d *declaration) *types.Named {
	if d.spec.TypeParams != nil || baseIdent(d.spec.Type).Name == "" {
		return nil
	}
	base, err := types.Eval(b.fset, d.pkg.Types, d.spec.Type.Pos(), types.ExprString(d.spec.Type))
	if err != nil {
		return nil
	}
	named, _ := types.Unalias(base.Type).(*types.Named)
	return named
}

// declared returns a shape under the comment and the markers of its declaration. self is the type being declared.
func (b *builder) declared(d *declaration, self types.Type, shape func() *schema.Node) *schema.Node {
	set, source := b.markersOf(d), b.source(d, d.pos)
	var n *schema.Node
	if set.standIn != nil {
		if t, err := b.resolveType(set.standIn.value.(string), d.pkg); err != nil {
			b.complain(d.pkg, set.standIn.pos, "%s: +crdpatch:as: %v", d.label, err)
			n = schema.Any()
		} else if t != self {
			n = b.typeNodeAt(t, true, source)
		}
	}
	if n == nil {
		n = shape()
	}
	if set.has("kubebuilder:validation:Schemaless") {
		n = withShape(n, shapeOf(""))
	}
	if set.open {
		for _, child := range n.Children() {
			b.fill(child)
		}
		n = crdpatch.Open(n, nil)
	}
	description := d.description()
	n = withOrigin(n, func(o *schema.Origin) {
		imported := source.Imported || description == "" && o.Imported
		o.Source, o.Imported = source, imported
	})
	n.Description = cmp.Or(description, n.Description)
	return placeProblem(b.constrain(n, d), source)
}

// collectPatches turns the +crdpatch: markers of a declaration into patches that select it.
func (b *builder) collectPatches(d *declaration) {
	if b.patched[d] {
		return
	}
	b.patched[d] = true
	for _, patch := range b.markersOf(d).patches {
		if name := d.pkg.PkgPath + "." + d.label; d.spec != nil {
			patch.Type = name
			b.typePatches = append(b.typePatches, patch)
		} else {
			patch.Field = name
			b.fieldPatches = append(b.fieldPatches, patch)
		}
	}
}
