package gotypes

import (
	"go/types"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// checkReadBack warns of a field that only encoding/json's newer methods can read. Kubernetes writes objects with that
// package, but reads them with sigs.k8s.io/json.
func (b *builder) checkReadBack(field jsonField, d *declaration) {
	t := field.Type()
	for range 10 {
		container, ok := t.Underlying().(interface{ Elem() types.Type })
		if !ok || marshalerOf(t) != nil {
			break
		}
		t = container.Elem()
	}
	m := lookupMethod(t, "MarshalJSONTo")
	if m == nil || unmarshalerOf(t) != nil {
		return
	}
	if written := b.writtenBy(m, pointee(t)); !written.unknown && !slices.ContainsFunc(written.list, func(f form) bool {
		return !f.own
	}) {
		return
	}
	name := types.TypeString(pointee(t), func(*types.Package) string { return "" })
	b.report(diag.Warningf(b.position(d.pos), "not-read-back",
		"%s: a controller cannot read back what MarshalJSONTo writes, since Kubernetes clients do not call UnmarshalJSONFrom", d.label).
		WithSubject(d.label + ":").WithHint("give " + name + " an UnmarshalJSON method"))
}

// checkDefault warns of a bool that Go can never set to false: omitempty leaves it out, and the server stores true.
func (b *builder) checkDefault(field jsonField, d *declaration, n *schema.Node) {
	basic, ok := field.Type().Underlying().(*types.Basic)
	if !ok || basic.Kind() != types.Bool || !field.omittable || !d.pkg.own || n.Default == nil ||
		string(n.Default.Raw) != "true" {
		return
	}
	b.report(diag.Warningf(n.Origin.SourceOf("default").Position, "default-hides-zero",
		"%s: a Go client can never store false, because omitempty leaves it out and the default is true", d.label).
		WithSubject(d.label + ":").WithHint("make the field a *bool"))
}
