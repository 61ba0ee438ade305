package gotypes

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// kindVersion is the Go type of one version of a kind.
type kindVersion struct {
	*declaration
	group, version string
}

// rootMarker returns what +kubebuilder:object:root says of a type, and whether it has the marker.
func (d *declaration) rootMarker() (isRoot, marked bool) {
	d.pkg.indexed()
	for _, spelling := range []string{"", "=true", ":=true"} {
		if d.comment("+kubebuilder:object:root"+spelling) != nil {
			return true, true
		}
	}
	return false, d.comment("+kubebuilder:object:root=false") != nil
}

// mayBeKind decides by syntax alone. A type that does not embed ObjectMeta itself is a kind only if it is marked as a
// root, or is defined as another version's kind: `type Widget v1.Widget`. Many wrappers of kinds are none.
func (p *program) mayBeKind(d *declaration) bool {
	if d.spec.Assign.IsValid() || d.spec.TypeParams != nil || d.label == "_" {
		return false
	}
	if isRoot, marked := d.rootMarker(); marked {
		return isRoot
	}
	if baseIdent(d.spec.Type).Name == "" {
		return embeds(d.spec, "ObjectMeta")
	}
	return slices.ContainsFunc(p.roots, func(root *goPackage) bool {
		namesake := root.typeDecls[d.label]
		return namesake != nil && embeds(namesake.spec, "ObjectMeta")
	})
}

func embeds(spec *ast.TypeSpec, name string) bool {
	structType, ok := spec.Type.(*ast.StructType)
	return ok && slices.ContainsFunc(structType.Fields.List, func(field *ast.Field) bool {
		return field.Names == nil && baseIdent(field.Type).Name == name
	})
}

func (b *builder) kindsIn(pkg *goPackage) []kindVersion {
	set := b.packageMarkers(pkg)
	if set.has("kubebuilder:skip") {
		return nil
	}
	b.reportBrokenFiles(pkg)
	group, version := "", pkg.Name
	if m, ok := set.find("groupName"); ok {
		group = m.value.(string)
	}
	if m, ok := set.find("versionName"); ok {
		version = m.value.(string)
	}
	var kinds []kindVersion
	for _, name := range slices.Sorted(maps.Keys(pkg.typeDecls)) {
		d := pkg.typeDecls[name]
		isRoot, _ := d.rootMarker()
		switch {
		case !b.isKind(d):
			b.reportNoKind(d)
		case b.markersOf(d).has("kubebuilder:skipversion"):
		case group != "":
			kinds = append(kinds, kindVersion{d, group, version})
		case isRoot || embeds(d.spec, "ObjectMeta"):
			b.reportNoGroup(d)
		}
	}
	return kinds
}

// reportNoGroup fails the run only for a type that is plainly meant as a kind. Internal versions and helpers have the
// same two embedded fields.
func (b *builder) reportNoGroup(d *declaration) {
	f := diag.Warningf(b.position(d.pos), "group-missing", "the kind %s has no API group, so it gets no CRD", d.label).
		WithHint("write `// +groupName=example.com` above the package clause, or +kubebuilder:skip to leave the package out")
	if isRoot, _ := d.rootMarker(); isRoot {
		f.Severity = diag.Error
	}
	b.report(f)
}

func (b *builder) isKind(d *declaration) bool {
	if !b.mayBeKind(d) {
		return false
	}
	t := d.goType()
	return b.embedsMeta(t, "TypeMeta", d) && b.embedsMeta(t, "ObjectMeta", d)
}

func (d *declaration) goType() types.Type { return d.pkg.Types.Scope().Lookup(d.label).Type() }

func isMeta(t types.Type, name string) bool {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == metaV1 && named.Obj().Name() == name
}

// embedsMeta reports whether a struct embeds one of metav1's types, by itself or through a base. A base that does not
// compile may hide it, and is reported.
func (b *builder) embedsMeta(t types.Type, name string, in *declaration) bool {
	if isInvalid(t) {
		b.report(b.whyUnknown(in.pkg, in.file, in.syntax))
	}
	structType, ok := t.Underlying().(*types.Struct)
	if !ok {
		return false
	}
	for field := range structType.Fields() {
		if !field.Embedded() {
			continue
		}
		if isMeta(field.Type(), name) || b.embedsMeta(field.Type(), name, b.declarationOf(field)) {
			return true
		}
	}
	return false
}

// reportNoKind reports the markers that only mean something on a kind. Old scaffolds put them on its list too, where
// they do no harm.
func (b *builder) reportNoKind(d *declaration) {
	if !d.pkg.own && !d.pkg.root || strings.HasSuffix(d.label, "List") || embeds(d.spec, "ListMeta") {
		return
	}
	isRoot, _ := d.rootMarker()
	if isRoot && !d.spec.Assign.IsValid() {
		b.report(diag.Warningf(b.position(d.pos), "kind-skipped", "%s is marked as a root, and gets no CRD", d.label).
			WithHint("a kind is a struct that embeds metav1.TypeMeta and metav1.ObjectMeta, and has no type parameters"))
	}
	for _, m := range b.markersOf(d).list {
		switch m.value.(type) {
		case specMarker, crdMarker:
			if d.pkg.own {
				b.report(diag.Errorf(b.position(m.pos), "marker-misplaced", "+%s is on %s, which is not a kind", m.name,
					d.label).
					WithHint("move it to the struct that embeds metav1.TypeMeta and metav1.ObjectMeta, or delete it"))
			}
		}
	}
}
