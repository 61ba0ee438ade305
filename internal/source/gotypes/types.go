package gotypes

import (
	"cmp"
	"go/types"
	"slices"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// typeNode returns the schema of t as it is written in a declaration, which may be nil.
func (b *builder) typeNode(t types.Type, how usage, in *declaration) *schema.Node {
	switch t := t.(type) {
	case *types.Alias:
		return b.aliasNode(t, how, in)
	case *types.Named:
		return b.namedNode(t, how)
	case *types.Basic:
		if isInvalid(t) && in != nil {
			return doubtful(b.whyUnknown(in.pkg, in.file, in.syntax))
		}
		return basicNode(t)
	case *types.Pointer:
		how.inMap = false
		return nilable(b.typeNode(t.Elem(), how, in))
	case *types.Slice:
		if isByte(t.Elem()) {
			return nilable(wire(schema.Props{Type: schema.String, Format: "byte"}))
		}
		return nilable(wire(schema.Props{Type: schema.Array})).WithChild(schema.Each, b.elemSlot(t.Elem(), usage{}, in))
	case *types.Array:
		list := wire(schema.Props{Type: schema.Array, MinItems: new(t.Len()), MaxItems: new(t.Len())})
		return list.WithChild(schema.Each, b.elemSlot(t.Elem(), usage{inMap: how.inMap}, in))
	case *types.Map:
		if isInvalid(t.Key()) {
			return b.typeNode(t.Key(), usage{}, in)
		}
		return b.mapNode(t, b.elemSlot(t.Elem(), usage{inMap: true}, in))
	case *types.Struct:
		if n := b.customNode(t, how); n != nil {
			return n
		}
		return b.structNode(t, how)
	case *types.Interface:
		if t.Empty() {
			return nilable(schema.Any())
		}
		return unsupported("JSON cannot be decoded into an interface with methods")
	}
	return unsupported("JSON cannot carry a %s", types.TypeString(t, (*types.Package).Name))
}

func (b *builder) elemSlot(t types.Type, how usage, in *declaration) *schema.Node {
	return b.slot(func() *schema.Node {
		n := b.typeNode(t, how, in)
		if in == nil {
			return n
		}
		source := b.source(in, in.pos)
		n = placeProblem(n, source)
		if n.Origin.File == "" {
			n = withOrigin(n, func(o *schema.Origin) { o.Source = source })
		}
		return n
	})
}

func isByte(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == types.Uint8 && marshalerOf(t) == nil
}

func (b *builder) mapNode(t *types.Map, values *schema.Node) *schema.Node {
	props := schema.Props{Type: schema.Object}
	basic, _ := t.Key().Underlying().(*types.Basic)
	switch {
	case basic != nil && basic.Info()&types.IsString != 0, lookupMethod(t.Key(), "MarshalText", "AppendText") != nil:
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

func (b *builder) aliasNode(t *types.Alias, how usage, in *declaration) *schema.Node {
	d := b.declarationOf(t.Obj())
	if d == nil {
		return b.typeNode(t.Rhs(), how, in)
	}
	name := typeName(t.Obj(), t)
	return b.layered(b.typeNode(t.Rhs(), how, d),
		schema.Layer{Type: name, Apply: func(shape *schema.Node) *schema.Node {
			n := withOrigin(b.declared(d, shape), func(o *schema.Origin) {
				o.Aliases = append(slices.Clip(o.Aliases), name)
			})
			// As in controller-gen, the comment of an alias only stands in for its type's.
			n.Description = cmp.Or(shape.Description, n.Description)
			return n
		}})
}

func (b *builder) namedNode(t *types.Named, how usage) *schema.Node {
	if t.Obj().Pkg() != nil && t.Obj().Parent() != t.Obj().Pkg().Scope() && t.TypeArgs().Len() == 0 {
		// A type inside a JSON method has no comments of use, and shares its name with others.
		return b.buildLocal(t, how)
	}
	key := useOf(typeName(t.Obj(), t).String(), t, how)
	if n := b.named[key]; n != nil {
		return n
	}
	// Only a type that is nothing but itself, such as a pointer to itself, gets to see this.
	b.named[key] = schema.Any()
	b.named[key] = b.buildNamed(t, key.how)
	return b.named[key]
}

func (b *builder) buildLocal(t *types.Named, how usage) *schema.Node {
	key := use[string]{b.fset.Position(t.Obj().Pos()).String(), how}
	if b.named[key] == nil {
		b.named[key] = schema.Any()
		b.named[key] = b.typeNode(t.Underlying(), how, nil)
	}
	return b.named[key]
}

func (b *builder) buildNamed(t *types.Named, how usage) *schema.Node {
	name := typeName(t.Obj(), t)
	d := b.declarationOf(t.Obj())
	layer := schema.Layer{Type: name}
	var shape *schema.Node
	switch known := knownType(name.Package, name.Name); {
	case known != nil:
		shape = known()
		d = nil
	case d == nil:
		shape = b.typeNode(t.Underlying(), how, nil)
	default:
		b.reportBrokenFiles(d.pkg)
		shape = b.definedShape(t, d, how)
		layer.Fields = func() *schema.Node { return b.plainShape(t, how) }
	}
	layer.Apply = func(n *schema.Node) *schema.Node {
		if d != nil {
			n = b.declared(d, n)
		}
		return withOrigin(n, func(o *schema.Origin) {
			if o.Type.Name != "" {
				o.Aliases = append(slices.Clip(o.Aliases), o.Type)
			}
			o.Type = name
			o.TypeDoc = n.Description
			if n.Type == schema.String || n.Type == schema.Integer {
				o.ValueDocs = d.valueDocs()
			}
		})
	}
	return b.layered(shape, layer)
}

// definedShape returns the schema of a named type before its markers.
func (b *builder) definedShape(t *types.Named, d *declaration, how usage) *schema.Node {
	if how.byFields {
		return b.plainShape(t, how)
	}
	_, isStruct := t.Underlying().(*types.Struct)
	isObject := isStruct && slices.ContainsFunc(b.markersOf(d).list, marker.needsObject)
	how.objectsOnly = how.objectsOnly || isObject
	n := b.customNode(t, how)
	if n == nil {
		return b.plainShape(t, how)
	}
	if plain := b.plainShape(t, how); isObject && n.Hints.Problem != nil && len(plain.Fields) > 0 {
		return plain
	}
	return n
}

// plainShape returns the schema of a type as if it had no JSON methods.
func (b *builder) plainShape(t types.Type, how usage) *schema.Node {
	how = usage{inMap: how.inMap}
	var d *declaration
	if named, ok := t.(*types.Named); ok {
		d = b.declarationOf(named.Obj())
	}
	if base := b.baseType(d); base != nil && knownType(base.Obj().Pkg().Path(), base.Obj().Name()) == nil {
		return b.namedNode(base, usage{inMap: how.inMap, byFields: true})
	}
	if structType, ok := t.Underlying().(*types.Struct); ok {
		return b.structNode(structType, how)
	}
	return b.typeNode(t.Underlying(), how, d)
}

// baseType returns B for `type A B`. A inherits B's markers, though not its methods.
func (b *builder) baseType(d *declaration) *types.Named {
	if d == nil || d.spec.TypeParams != nil || baseIdent(d.spec.Type).Name == "" {
		return nil
	}
	base, err := types.Eval(b.fset, d.pkg.Types, d.spec.Type.Pos(), types.ExprString(d.spec.Type))
	if err != nil {
		return nil
	}
	named, ok := types.Unalias(base.Type).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return nil
	}
	return named
}

// declared returns a shape under the comment and the markers of a declaration.
func (b *builder) declared(d *declaration, n *schema.Node) *schema.Node {
	if b.markersOf(d).has(crdmarkers.SchemalessName) {
		n = withShape(n, shapeOf(anyType))
	}
	d.shape = n
	description := d.description()
	source := b.source(d, d.pos)
	n = withOrigin(n, func(o *schema.Origin) {
		imported := source.Imported || description == "" && o.Imported
		o.Source = source
		o.Imported = imported
	})
	n.Description = cmp.Or(description, n.Description)
	return placeProblem(b.constrain(n, d), source)
}
