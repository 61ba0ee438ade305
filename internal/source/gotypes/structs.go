package gotypes

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// structNode returns the schema of a struct, under the markers of the types and fields that it embeds.
func (b *builder) structNode(t *types.Struct, how usage) *schema.Node {
	fields, embeddings := jsonFields(t, b.hasSchema)
	n := schema.New(schema.Props{})
	n.Origin.Marks = map[string]schema.Source{}
	props := schema.Props{Type: schema.Object}
	for _, field := range fields {
		d := b.declarationOf(field.Var)
		required, implied := b.isRequired(field, d)
		if required {
			props.Required = append(props.Required, field.name)
		} else if immutable, ok := b.markersOf(d).find("k8s:immutable"); ok {
			// A rule on the field itself does not run when the field is removed.
			rule := fmt.Sprintf("!has(oldSelf.%s) || has(self.%[1]s)", field.name)
			props.XValidations = append(props.XValidations, v1.ValidationRule{
				Rule: rule, Message: fmt.Sprintf("field %s is immutable once set", field.name),
			})
			n.Origin.Marks[schema.RuleKey(rule)] = b.source(d, immutable.pos)
		}
		goField := b.goField(field.Var)
		entry := schema.Field{Name: field.name, GoName: goField.Name, Owner: goField.Owner, Implied: implied}
		for _, embedded := range field.via {
			entry.Via = append(entry.Via, b.goField(embedded))
		}
		entry.Node = b.fieldSlot(field, d, usage{
			inMap:       how.inMap && !field.behindPointer,
			objectsOnly: field.name == "status" && slices.ContainsFunc(fields, isObjectMeta),
		})
		n.Fields = append(n.Fields, entry)
	}
	schema.SortFields(n.Fields)
	slices.Sort(props.Required)
	n.Keywords = schema.NewKeywords(props)
	for _, embedded := range embeddings {
		n = b.withEmbedded(n, embedded)
	}
	return n
}

func isObjectMeta(field jsonField) bool { return isMeta(field.Type(), "ObjectMeta") }

func (b *builder) goField(field *types.Var) schema.GoField {
	d := b.declarationOf(field)
	owner := schema.TypeName{Package: d.pkg.PkgPath, Name: strings.TrimSuffix(d.label, "."+field.Name())}
	return schema.GoField{Owner: owner, Name: field.Name()}
}

// hasSchema is false for an embedded field that is marked schemaless: its fields are then neither checked nor required.
func (b *builder) hasSchema(embedded *types.Var) bool {
	return !b.markersOf(b.declarationOf(embedded)).has(crdmarkers.SchemalessName)
}

// withEmbedded returns a struct's node under the markers of an embedded field and of its type.
func (b *builder) withEmbedded(n *schema.Node, field jsonField) *schema.Node {
	d := b.declarationOf(field.Var)
	if field.byTag {
		b.report(diag.Warningf(b.position(d.pos), "not-read-back",
			"%s: Kubernetes clients ignore the embed option when they read, so a controller loses what it writes here",
			d.label).
			WithSubject(d.label + ":").WithHint("embed the struct in Go, or give the field a JSON name"))
	}
	_, isStruct := pointee(field.Type()).Underlying().(*types.Struct)
	if !isStruct || !b.hasSchema(field.Var) {
		n = n.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
		return b.constrain(n, d)
	}
	for t := pointee(field.Type()); t != nil; {
		object := typeObject(t)
		typeDecl := b.declarationOf(object)
		if typeDecl == nil {
			break
		}
		b.reportBrokenFiles(typeDecl.pkg)
		n = withOrigin(n, func(o *schema.Origin) { o.Embeds = append(slices.Clip(o.Embeds), typeName(object, t)) })
		typeDecl.shape = n
		n = b.constrain(n, typeDecl)
		if alias, ok := t.(*types.Alias); ok {
			t = alias.Rhs()
		} else if base := b.baseType(typeDecl); base != nil {
			t = base
		} else {
			break
		}
	}
	d.shape = n
	return b.constrain(n, d)
}

// typeObject returns the name of a named type or an alias, or nil.
func typeObject(t types.Type) *types.TypeName {
	if named, ok := t.(interface{ Obj() *types.TypeName }); ok {
		return named.Obj()
	}
	return nil
}

func (b *builder) isRequired(field jsonField, d *declaration) (required, implied bool) {
	if _, known := b.allOptional[d.pkg]; !known {
		b.allOptional[d.pkg] = b.packageMarkers(d.pkg).has("kubebuilder:validation:Optional")
	}
	switch set := b.markersOf(d); {
	case set.has("kubebuilder:validation:Optional"):
		return false, false
	case set.has("kubebuilder:validation:Required"):
		return true, false
	case set.has("optional", "k8s:optional"):
		return false, false
	case set.has("required", "k8s:required"):
		return true, false
	}
	implied = !field.omittable && !field.behindPointer && !b.allOptional[d.pkg]
	return implied, implied
}

// fieldSlot returns one node for a field, whichever structs it is promoted into.
func (b *builder) fieldSlot(field jsonField, d *declaration, how usage) *schema.Node {
	key := useOf(field.Var, field.Type(), how)
	if b.fields[key] != nil {
		return b.fields[key]
	}
	b.fields[key] = b.slot(func() *schema.Node {
		shape := b.typeNode(field.Type(), key.how, d)
		basic, isBasic := pointee(field.Type()).Underlying().(*types.Basic)
		if isBasic && field.quoted && marshalerOf(field.Type()) == nil {
			shape = withShape(shape, quotedNode(basic))
		}
		n := b.layered(shape, schema.Layer{Apply: func(shape *schema.Node) *schema.Node {
			return withMergeKey(b.withKeyedItems(b.declared(d, shape)), field)
		}})
		b.checkReadBack(field, d)
		b.checkDefault(field, d, n)
		return n
	})
	return b.fields[key]
}

func withMergeKey(n *schema.Node, field jsonField) *schema.Node {
	if strings.Contains(field.tag.Get("patchStrategy"), "merge") && n.Type == schema.Array {
		n = n.Copy()
		n.Hints.MergeKey = cmp.Or(field.tag.Get("patchMergeKey"), n.Hints.MergeKey)
	}
	return n
}

// withKeyedItems settles the items of a list that its markers make a map: they are objects, even if their
// UnmarshalJSON would also read something else.
func (b *builder) withKeyedItems(list *schema.Node) *schema.Node {
	if list.ListType() != "map" || list.Elem == nil || b.fill(list.Elem).Hints.Problem == nil {
		return list
	}
	return list.WithChild(schema.Each, b.slot(func() *schema.Node { return cmp.Or(list.Elem.ByFields(), list.Elem) }))
}
