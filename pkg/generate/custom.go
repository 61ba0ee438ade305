package generate

import (
	"go/ast"
	"go/types"
	"slices"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// method is a method of a type or of a pointer to it.
type method struct {
	*types.Func
	// through is the embedded field that the method is promoted from, or nil.
	through *types.Var
	// needsPointer says that a value that is not addressable lacks the method.
	needsPointer bool
}

func lookupMethod(t types.Type, name string) *method {
	object, path, _ := types.LookupFieldOrMethod(t, true, nil, name)
	function, ok := object.(*types.Func)
	if !ok || types.IsInterface(t) {
		return nil
	}
	onValue, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
	m := &method{Func: function, needsPointer: onValue == nil}
	if structType, ok := pointee(t).Underlying().(*types.Struct); ok && len(path) > 1 {
		m.through = structType.Field(path[0])
	}
	return m
}

// hasPointerMarshaler reports whether t is written differently where it is not addressable.
func hasPointerMarshaler(t types.Type) bool {
	for _, name := range []string{"MarshalJSON", "MarshalText"} {
		if m := lookupMethod(t, name); m != nil {
			return m.needsPointer
		}
	}
	return false
}

func (b *builder) bodyOf(m *method) *ast.FuncDecl {
	if m == nil || b.byTypes[m.Pkg()] == nil {
		return nil
	}
	if decl := b.byTypes[m.Pkg()].indexed().methods[m.Pos()]; decl != nil && decl.Body != nil {
		return decl
	}
	return nil
}

// customNode returns the schema of a type that has its own JSON or text methods, and nil for a type that is on the
// wire as its Go definition says.
func (b *builder) customNode(t types.Type, addressable bool) *schema.Node {
	marshal, unmarshal := lookupMethod(t, "MarshalJSON"), lookupMethod(t, "UnmarshalJSON")
	marshalText, unmarshalText := lookupMethod(t, "MarshalText"), lookupMethod(t, "UnmarshalText")
	basic, _ := t.Underlying().(*types.Basic)
	var d *declaration
	if named, ok := types.Unalias(t).(*types.Named); ok {
		d = b.declarationOf(named.Obj())
	}
	isString := basic != nil && basic.Info()&types.IsString != 0
	switch {
	case !addressable && hasPointerMarshaler(t) && !isString:
		return unknownShape("as a map's value it is written without its pointer method, yet read with it")
	case marshal != nil && marshal.through != nil:
		return b.fieldsShape(marshal.through)
	case marshal != nil:
		if field, raw := writtenField(b.bodyOf(marshal), t); raw {
			return nilable(schema.Any())
		} else if field != nil {
			return b.fieldsShape(field)
		}
		if !writesItself(b.bodyOf(marshal), d) {
			return b.declaredShape(t, "MarshalJSON")
		}
	case marshalText != nil:
		return wire(schema.Props{Type: schema.String})
	}
	// From here on the type is written as its definition says, and the question is whether it reads more than that.
	switch {
	case b.readAsWritten[t], d != nil && b.declaresType(d, schema.Object) && basic == nil:
	case unmarshal != nil && !readsItself(b.bodyOf(unmarshal), basic):
		return b.declaredShape(t, "UnmarshalJSON")
	case unmarshal == nil && unmarshalText != nil && !isString:
		return b.declaredShape(t, "UnmarshalText")
	}
	return nil
}

func (b *builder) declaresType(d *declaration, jsonType string) bool {
	m, ok := b.markersOf(d).find("kubebuilder:validation:Type")
	return ok && m.value == crdmarkers.Type(jsonType)
}

// withKeyedItems settles the items of a list that its markers make a map: they are objects, even if their
// UnmarshalJSON would also read something else.
func (b *builder) withKeyedItems(list *schema.Node, t types.Type) *schema.Node {
	slice, ok := t.Underlying().(*types.Slice)
	if !ok || list.ListType() != "map" || b.fill(list.Elem).Hints.Problem == nil {
		return list
	}
	named, ok := types.Unalias(pointee(slice.Elem())).(*types.Named)
	if !ok {
		return list
	}
	b.readAsWritten[named] = true
	defer delete(b.readAsWritten, named)
	return list.WithChild(schema.Each, b.buildNamed(named, true))
}

// fieldsShape returns the schema of the one field that a type is written as.
func (b *builder) fieldsShape(field *types.Var) *schema.Node {
	d := b.declarationOf(field)
	n := b.declared(d, nil, func() *schema.Node { return b.typeNodeAt(field.Type(), true, b.source(d, d.pos)) })
	return withOrigin(n, func(o *schema.Origin) { o.Aliases = nil })
}

// declaredShape returns what a type says of itself through the methods that kube-openapi asks for.
func (b *builder) declaredShape(t types.Type, cause string) *schema.Node {
	body := b.bodyOf(lookupMethod(t, "OpenAPISchemaType"))
	jsonTypes, ok := returnedStrings(body)
	if !ok {
		return unknownShape("its " + cause + " method decides its JSON")
	}
	formats, _ := returnedStrings(b.bodyOf(lookupMethod(t, "OpenAPISchemaFormat")))
	if choices, ok := returnedStrings(b.bodyOf(lookupMethod(t, "OpenAPIV3OneOfTypes"))); ok {
		jsonTypes, formats = choices, nil
	}
	slices.Sort(jsonTypes)
	switch {
	case slices.Equal(formats, []string{"int-or-string"}), slices.Equal(jsonTypes, []string{schema.Integer, schema.String}):
		return wire(intOrString())
	case len(jsonTypes) != 1:
		return shapeOf("")
	case len(formats) == 1:
		return shapeOf(jsonTypes[0]).With(func(p *schema.Props) { p.Format = formats[0] })
	}
	return shapeOf(jsonTypes[0])
}

func unknownShape(why string) *schema.Node {
	return doubtful(diag.Warningf(diag.Position{}, "custom-json", "left open, because %s; +kubebuilder:validation:Type would validate it", why).
		WithHint("mark the type +kubebuilder:validation:Type=string (or its JSON type), +crdpatch:as=TYPE for the Go type that it is written as, " +
			"or +crdpatch:open to accept anything. For a type in a dependency, use a patch with as or open"))
}
