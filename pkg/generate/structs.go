package generate

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// structNode returns the schema of a struct, and the embedded types and fields whose markers also apply to it.
func (b *builder) structNode(t *types.Struct, addressable bool) (*schema.Node, []*declaration) {
	fields, embeddings := jsonFields(t)
	n := schema.New(schema.Props{})
	props := schema.Props{Type: schema.Object}
	for _, field := range fields {
		d := b.declarationOf(field.Var)
		required, implied := b.isRequired(field, d)
		if required {
			props.Required = append(props.Required, field.name)
		} else if b.markersOf(d).has("k8s:immutable") {
			// A rule on the field itself does not run when the field is removed.
			props.XValidations = append(props.XValidations, apiextensionsv1.ValidationRule{
				Rule:    fmt.Sprintf("!has(oldSelf.%s) || has(self.%[1]s)", field.name),
				Message: fmt.Sprintf("field %s is immutable once set", field.name),
			})
		}
		owner := schema.TypeName{Package: d.pkg.PkgPath, Name: strings.TrimSuffix(d.label, "."+field.Name())}
		child := b.fieldSlot(field, d, addressable || field.behindPointer)
		n.Fields = append(n.Fields, schema.Field{Name: field.name, Node: child, GoName: field.Name(), Owner: owner, Implied: implied})
	}
	schema.SortFields(n.Fields)
	slices.Sort(props.Required)
	n.Keywords = schema.NewKeywords(props)

	var embedded []*declaration
	for _, field := range embeddings {
		named, ok := types.Unalias(pointee(field.Type())).(*types.Named)
		for ok && named != nil {
			d := b.declarationOf(named.Obj())
			n.Origin.Embeds, embedded = append(n.Origin.Embeds, typeName(named.Obj(), named)), append(embedded, d)
			b.collectPatches(d)
			named = b.baseType(d)
		}
		embedded = append(embedded, b.declarationOf(field))
		if !b.hasShape(field) {
			n = n.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
		}
	}
	return n, embedded
}

// hasShape is false for an embedded field that is marked free-form: its fields are then not all that may appear.
func (b *builder) hasShape(embedded *types.Var) bool {
	set := b.markersOf(b.declarationOf(embedded))
	return !set.open && !set.has(crdmarkers.SchemalessName)
}

func (b *builder) constrainEmbedded(n *schema.Node, embedded []*declaration) *schema.Node {
	for _, d := range embedded {
		if len(n.Fields) > 0 {
			n = b.constrain(n, d)
		}
	}
	return n
}

func (b *builder) isRequired(field jsonField, d *declaration) (required, implied bool) {
	if _, known := b.allOptional[d.pkg]; !known {
		b.allOptional[d.pkg] = b.packageMarkers(d.pkg).has("kubebuilder:validation:Optional")
	}
	switch set := b.markersOf(d); {
	case field.behindPointer, set.has("kubebuilder:validation:Optional"):
		return false, false
	case set.has("kubebuilder:validation:Required"):
		return true, false
	case set.has("optional", "k8s:optional"):
		return false, false
	case set.has("required", "k8s:required"):
		return true, false
	}
	implied = !field.omittable && !b.allOptional[d.pkg]
	return implied, implied
}

// fieldSlot returns one node for a field, whichever structs it is promoted into.
func (b *builder) fieldSlot(field jsonField, d *declaration, addressable bool) *schema.Node {
	key := use[*types.Var]{field.Var, addressable || !hasPointerMarshaler(field.Type())}
	if b.fields[key] == nil {
		b.fields[key] = b.slot(func() *schema.Node {
			n := b.declared(d, nil, func() *schema.Node {
				n := b.typeNodeAt(field.Type(), key.addressable, b.source(d, d.pos))
				if basic, ok := pointee(field.Type()).Underlying().(*types.Basic); ok && field.quoted && b.customNode(pointee(field.Type()), true) == nil {
					return withShape(n, quotedNode(basic))
				}
				return n
			})
			n = b.withKeyedItems(n, field.Type())
			if patchStrategy := field.tag.Get("patchStrategy"); strings.Contains(patchStrategy, "merge") && n.Type == schema.Array {
				n = n.Copy()
				n.Hints.MergeKey = cmp.Or(field.tag.Get("patchMergeKey"), n.Hints.MergeKey)
			}
			b.collectPatches(d)
			return n
		})
	}
	return b.fields[key]
}

// checkOneOf reports the fields that a OneOf marker names and that are required, so that it could hardly be met.
func (b *builder) checkOneOf(n *schema.Node, d *declaration) {
	for _, m := range b.markersOf(d).list {
		var names []string
		switch value := m.value.(type) {
		case crdmarkers.AtMostOneOf:
			names = value
		case crdmarkers.ExactlyOneOf:
			names = value
		case crdmarkers.AtLeastOneOf:
			names = value
		}
		for _, name := range names {
			if slices.Contains(n.Required, name) && d.pkg.own {
				b.report(diag.Errorf(b.position(m.pos), "marker-invalid", "%s: +%s offers a choice, but %s is required", d.label, m.name, name).
					WithHint("give the field omitempty or +optional"))
			}
		}
	}
}
