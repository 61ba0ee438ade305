package gotypes

import (
	"go/types"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// customJSON is a type with JSON or text methods. What Go reads decides what its schema must keep, and what Go writes
// decides what it must accept.
type customJSON struct {
	*builder
	goType             types.Type
	how                usage
	marshal, unmarshal *method
	writes, reads      forms
}

// customNode returns the schema of a type that has its own JSON or text methods, and nil for a type that is on the
// wire as its Go definition says.
func (b *builder) customNode(t types.Type, how usage) *schema.Node {
	c := customJSON{builder: b, goType: t, how: how, marshal: marshalerOf(t), unmarshal: unmarshalerOf(t)}
	if c.marshal == nil && c.unmarshal == nil {
		return nil
	}
	if n := b.openAPIShape(t); n != nil {
		return n
	}
	basic, isScalar := t.Underlying().(*types.Basic)
	if how.inMap && hasPointerMarshaler(t) && (!isScalar || basic.Info()&types.IsString == 0) {
		return unknownShape("Go ignores a pointer's "+c.marshal.Name()+" on map values",
			"give the method a value receiver")
	}
	c.writes = c.formsOf(c.marshal, b.writtenBy)
	c.reads = c.formsOf(c.unmarshal, b.readBy)
	if isScalar {
		return c.namedScalar()
	}
	return c.composite()
}

func (c *customJSON) formsOf(m *method, analyse func(*method, types.Type) forms) forms {
	switch {
	case m == nil:
		return forms{list: []form{{goType: c.goType, own: true}}}
	case m.through != nil && (!m.isText() || c.isOnlyField(m.through)):
		return forms{list: []form{{goType: m.through.Type(), field: m.through}}}
	case m.isText():
		return forms{list: []form{{goType: types.Typ[types.String]}}}
	}
	return analyse(m, c.goType)
}

func (c *customJSON) isOnlyField(field *types.Var) bool {
	structType, ok := c.goType.Underlying().(*types.Struct)
	return ok && structType.NumFields() == 1 && structType.Field(0) == field
}

// nodeOf returns the schema of one form.
func (c *customJSON) nodeOf(f form) *schema.Node {
	if asked, ok := f.goType.(*askedKeys); ok {
		n := schema.New(schema.Props{Type: schema.Object})
		for _, key := range asked.keys {
			n = n.WithChild(key, schema.Any())
		}
		return n
	}
	switch {
	case f.own:
		return c.plainShape(c.goType, c.how)
	case f.field != nil && c.declarationOf(f.field) != nil:
		d := c.declarationOf(f.field)
		n := c.declared(d, c.typeNode(f.goType, usage{}, d))
		return withOrigin(n, func(o *schema.Origin) { o.Aliases = nil })
	}
	return c.typeNode(f.goType, usage{}, nil)
}

// jsonType is a node's type, or one of these.
const (
	intOrStringType = "int-or-string"
	anyType         = ""
)

// jsonTypes returns the distinct JSON types of some forms, sorted.
func (c *customJSON) jsonTypes(list []form) []string {
	var names []string
	for _, f := range list {
		if n := c.nodeOf(f); n.XIntOrString {
			names = append(names, schema.Integer, schema.String)
		} else {
			names = append(names, n.Type)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *customJSON) namedScalar() *schema.Node {
	written := c.jsonTypes(c.writes.list)
	read := c.jsonTypes(c.reads.list)
	switch {
	case slices.Contains(read, schema.Object), slices.Contains(read, schema.Array):
		return c.doubt(c.unmarshal)
	case c.writes.unknown || len(written) == 0:
		if c.unmarshal == nil || c.reads.unknown || c.writes.raw || len(read) == 0 {
			return c.doubt(c.marshal)
		}
		return c.scalars(c.reads.list)
	}
	both := slices.Concat(c.writes.list, c.reads.list)
	if c.unmarshal != nil && c.isIntOrString(both) && !c.hasSchemaMarkers() {
		return c.scalars(both)
	}
	return c.scalars(c.writes.list)
}

// hasSchemaMarkers is true of a type whose author has said, for the JSON type that it writes, which values are valid.
func (c *customJSON) hasSchemaMarkers() bool {
	named, ok := types.Unalias(c.goType).(*types.Named)
	if !ok || c.declarationOf(named.Obj()) == nil {
		return false
	}
	return slices.ContainsFunc(c.markersOf(c.declarationOf(named.Obj())).list, marker.changesSchema)
}

// isIntOrString lets a method that reads any number pass, as long as it writes no fraction.
func (c *customJSON) isIntOrString(list []form) bool {
	all := c.jsonTypes(list)
	others := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return name == schema.Integer || name == schema.Number
	})
	return len(all) > 1 && slices.Equal(others, []string{schema.String}) &&
		!slices.Contains(c.jsonTypes(c.writes.list), schema.Number)
}

// scalars returns the schema of forms that are neither objects nor lists.
func (c *customJSON) scalars(list []form) *schema.Node {
	all := c.jsonTypes(list)
	switch {
	case areSame(list):
		return c.oneOf(list)
	case c.isIntOrString(list):
		return wire(intOrString())
	case slices.Equal(all, []string{schema.Integer, schema.Number}):
		return wire(schema.Props{Type: schema.Number})
	case len(all) != 1 || all[0] == anyType:
		return c.doubt(c.unmarshal, c.marshal)
	case slices.ContainsFunc(list, func(f form) bool { return f.own }):
		return nil
	}
	return shapeOf(all[0])
}

// areSame reports whether there are forms, and all have one Go type.
func areSame(list []form) bool {
	return len(list) > 0 && !slices.ContainsFunc(list, func(f form) bool {
		_, isAsked := f.goType.(*askedKeys)
		return isAsked || !types.Identical(pointee(f.goType), pointee(list[0].goType))
	})
}

// oneOf returns the schema of forms of one Go type. A field has comments and markers to add.
func (c *customJSON) oneOf(list []form) *schema.Node {
	if list[0].own {
		return nil
	}
	i := slices.IndexFunc(list, func(f form) bool { return f.field != nil })
	return c.nodeOf(list[max(i, 0)])
}

// composite returns the schema of a struct, a list or a map.
func (c *customJSON) composite() *schema.Node {
	list, known := c.relevantForms()
	all := c.jsonTypes(list)
	isFree := func(f form) bool { return c.nodeOf(f).Type == anyType && !c.nodeOf(f).XIntOrString }
	switch {
	case !known:
		return c.doubt(c.unmarshal, c.marshal)
	case len(list) == 0:
		return nilable(schema.Any())
	case slices.ContainsFunc(c.writes.list, isFree) && !areSame(list):
		return nilable(schema.Any())
	case slices.Equal(all, []string{schema.Object}):
		return c.objects(list)
	case areSame(list):
		return c.oneOf(list)
	case slices.Contains(all, schema.Object), slices.Contains(all, schema.Array):
		return c.doubt(c.unmarshal)
	}
	return c.scalars(list)
}

// relevantForms returns the forms that decide the schema, and whether those are all. None means any JSON.
func (c *customJSON) relevantForms() (list []form, known bool) {
	reads, writes := c.reads, c.writes
	if c.unmarshal == nil {
		written := c.jsonTypes(writes.list)
		switch {
		case writes.raw:
			return nil, true
		case writes.unknown && c.marshal.Name() == "MarshalJSONTo":
			return nil, false
		case writes.unknown || len(written) == 0:
			return reads.list, true
		case !slices.Equal(written, []string{schema.Object}) || writes.list[0].field != nil ||
			c.marshal.Name() == "MarshalJSONTo":
			// Go could not read back its own fields from this.
			return writes.list, true
		}
	}
	if reads.unknown && c.marshal != nil && c.marshal.isText() {
		return writes.list, true
	}
	if len(reads.list) == 0 {
		return nil, reads.raw && !reads.unknown
	}
	list = slices.Concat(writes.list, reads.list)
	if c.how.objectsOnly && slices.Contains(c.jsonTypes(list), schema.Object) {
		list = slices.DeleteFunc(list, func(f form) bool { return c.nodeOf(f).Type != schema.Object })
	}
	return list, !reads.unknown
}

// doubt blames the first of the methods that the type has.
func (c *customJSON) doubt(methods ...*method) *schema.Node {
	name := "JSON"
	if i := slices.IndexFunc(methods, func(m *method) bool { return m != nil }); i >= 0 {
		name = methods[i].Name()
	}
	return unknownShape("its "+name+" method decides its JSON", fieldsHint)
}

const fieldsHint = "if its JSON is what its Go definition says, mark it +crdpatch:useFields"

func unknownShape(why, firstFix string) *schema.Node {
	return doubtful(diag.Warningf(diag.Position{}, "custom-json", "not validated, because %s", why).
		WithHint(firstFix + ". Otherwise mark it +crdpatch:as=TYPE for the Go type that it is written as, " +
			"+kubebuilder:validation:Type=string (or its JSON type), or +crdpatch:open to accept anything. " +
			"Without editing Go code, use a patch with useFields, as or open"))
}
