package generate

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

type (
	specMarker interface {
		ApplyToCRD(*apiextensionsv1.CustomResourceDefinitionSpec, string) error
	}
	crdMarker interface {
		ApplyToCRD(*apiextensionsv1.CustomResourceDefinition, string) error
	}
)

var (
	_ specMarker = crdmarkers.Resource{}
	_ crdMarker  = crdmarkers.Metadata{}
)

// kindVersion is the Go type of one version of a kind.
type kindVersion struct {
	*declaration
	group, version string
}

// crds returns a CRD for each kind in the root packages.
func (b *builder) crds() []*schema.CRD {
	kinds := map[string][]kindVersion{}
	for _, root := range b.roots {
		for _, kind := range b.kindsIn(root) {
			key := kind.label + "." + kind.group
			kinds[key] = append(kinds[key], kind)
		}
	}
	var crds []*schema.CRD
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		if crd := b.crd(kinds[key]); crd != nil {
			crds = append(crds, crd)
		}
	}
	b.fillAll()
	slices.SortStableFunc(crds, func(x, y *schema.CRD) int { return strings.Compare(x.Meta.Name, y.Meta.Name) })
	return crds
}

func (b *builder) kindsIn(pkg *goPackage) []kindVersion {
	set := b.packageMarkers(pkg)
	if set.has("kubebuilder:skip") {
		return nil
	}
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
		switch {
		case !b.isKind(d):
			b.rejectKindMarkers(d)
		case group == "" && !embedsObjectMeta(d.spec):
		case group == "":
			b.report(diag.Errorf(b.position(d.pos), "group-missing", "the kind %s has no API group", name).
				WithHint("write `// +groupName=example.com` above the package clause, or +kubebuilder:skip to leave the package out"))
		case !b.markersOf(d).has("kubebuilder:skipversion"):
			kinds = append(kinds, kindVersion{d, group, version})
		}
	}
	return kinds
}

func (b *builder) isKind(d *declaration) bool {
	if !b.mayBeKind(d) || d.spec.TypeParams != nil || d.label == "_" {
		return false
	}
	structType, ok := d.pkg.Types.Scope().Lookup(d.label).Type().Underlying().(*types.Struct)
	if !ok {
		return false
	}
	var embedded []string
	for field := range structType.Fields() {
		if field.Embedded() {
			embedded = append(embedded, types.Unalias(field.Type()).String())
		}
	}
	return slices.Contains(embedded, metaV1+".TypeMeta") && slices.Contains(embedded, metaV1+".ObjectMeta")
}

// rejectKindMarkers reports the markers that only mean something on a kind. Old scaffolds put them on its list too,
// where they do no harm.
func (b *builder) rejectKindMarkers(d *declaration) {
	if !d.pkg.own || strings.HasSuffix(d.label, "List") {
		return
	}
	for _, m := range b.markersOf(d).list {
		switch m.value.(type) {
		case specMarker, crdMarker:
			b.report(diag.Errorf(b.position(m.pos), "marker-misplaced", "+%s is on %s, which is not a kind", m.name, d.label).
				WithHint("move it to the struct that embeds metav1.TypeMeta and metav1.ObjectMeta"))
		}
	}
}

func (b *builder) crd(versions []kindVersion) *schema.CRD {
	slices.SortStableFunc(versions, func(x, y kindVersion) int { return strings.Compare(x.version, y.version) })
	kind := versions[0].label
	var crd apiextensionsv1.CustomResourceDefinition
	crd.Spec = apiextensionsv1.CustomResourceDefinitionSpec{
		Group: versions[0].group,
		Scope: apiextensionsv1.NamespaceScoped,
		Names: apiextensionsv1.CustomResourceDefinitionNames{
			Kind: kind, ListKind: kind + "List", Singular: strings.ToLower(kind), Plural: strings.ToLower(flect.Pluralize(kind)),
		},
	}
	var roots []*schema.Node
	for i, v := range versions {
		if i > 0 && v.version == versions[i-1].version {
			b.report(diag.Errorf(b.position(v.pos), "versions", "%s is defined twice in %s/%s: also at %s", kind, v.group, v.version, b.position(versions[i-1].pos)))
			return nil
		}
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{Name: v.version, Served: true})
		roots = append(roots, b.rootNode(v))
	}
	stored := b.storageVersion(versions)
	crd.Spec.Versions[stored].Storage = true
	// The stored version speaks last, and so decides what all versions share.
	for _, v := range append(slices.Delete(slices.Clone(versions), stored, stored+1), versions[stored]) {
		b.applyKindMarkers(&crd, v)
	}
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Storage = i == stored
	}
	if !slices.ContainsFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Served }) {
		b.report(diag.Errorf(b.position(versions[stored].pos), "versions", "no version of %s is served", kind))
	}
	crd.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
	return &schema.CRD{Meta: crd.ObjectMeta, Spec: crd.Spec, Roots: roots, Locate: func(path ...any) diag.Position {
		return b.locateInKind(versions, stored, path)
	}}
}

// rootNode returns the schema of a whole resource, whose metadata the server checks by itself.
func (b *builder) rootNode(v kindVersion) *schema.Node {
	root := b.typeNode(v.pkg.Types.Scope().Lookup(v.label).Type(), true)
	if root.Type == "" {
		root = root.With(func(p *schema.Props) { p.Type, p.Nullable = schema.Object, false })
	}
	if root.Child("metadata") == nil && !root.KeepsUnknown() {
		b.report(diag.Errorf(b.position(v.pos), "kind-invalid", "%s has no metadata field in JSON", v.label).
			WithHint("tag the embedded metav1.ObjectMeta `json:\"metadata,omitempty\"`"))
	}
	return root.WithChild("metadata", schema.New(schema.Props{Type: schema.Object}))
}

func (b *builder) storageVersion(versions []kindVersion) int {
	stored := -1
	for i, v := range versions {
		m, ok := b.markersOf(v.declaration).find("kubebuilder:storageversion")
		if ok && stored >= 0 {
			b.report(diag.Errorf(b.position(m.pos), "versions", "%s has two storage versions, %s and %s", v.label, versions[stored].version, v.version).
				WithHint("keep +kubebuilder:storageversion on one of them"))
		} else if ok {
			stored = i
		}
	}
	if stored < 0 && len(versions) > 1 {
		b.report(diag.Errorf(b.position(versions[0].pos), "versions", "%s has %d versions and no storage version", versions[0].label, len(versions)).
			WithHint("mark one of them +kubebuilder:storageversion"))
	}
	return max(stored, 0)
}

func (b *builder) applyKindMarkers(crd *apiextensionsv1.CustomResourceDefinition, v kindVersion) {
	for _, m := range b.markersOf(v.declaration).list {
		var err error
		switch value := m.value.(type) {
		case crdmarkers.Resource:
			// On its own, each of several such markers would reset what the others set.
			names := crd.Spec.Names
			value.Scope = cmp.Or(value.Scope, string(crd.Spec.Scope))
			if value.ShortName == nil {
				value.ShortName = names.ShortNames
			}
			if value.Categories == nil {
				value.Categories = names.Categories
			}
			err = value.ApplyToCRD(&crd.Spec, v.version)
		case specMarker:
			err = value.ApplyToCRD(&crd.Spec, v.version)
		case crdmarkers.Metadata:
			if i := slices.IndexFunc(value.Labels, func(label string) bool { return !strings.Contains(label, "=") }); i >= 0 {
				err = fmt.Errorf("the label %s is not written as key=value", value.Labels[i])
			} else {
				err = value.ApplyToCRD(crd, v.version)
			}
		}
		if err != nil {
			b.complain(v.pkg, m.pos, "%s: +%s does not fit: %v", v.label, m.name, err)
		}
	}
}

// kindMarkerOf names the marker behind each part of a CRD that is not its schema.
var kindMarkerOf = map[any]string{
	"names": "kubebuilder:resource", "scope": "kubebuilder:resource", "additionalPrinterColumns": "kubebuilder:printcolumn",
	"scale": "kubebuilder:subresource:scale", "selectableFields": "kubebuilder:selectablefield",
	"deprecationWarning": "kubebuilder:deprecatedversion", "labels": "kubebuilder:metadata", "annotations": "kubebuilder:metadata",
}

// locateInKind returns the marker behind a path in the CRD's document, or else the kind's declaration.
func (b *builder) locateInKind(versions []kindVersion, version int, path []any) diag.Position {
	name, nth := "", 0
	for i, step := range path {
		if index, ok := step.(int); ok && i > 0 && path[i-1] == "versions" {
			version = index
		} else if ok && name != "" && name != "kubebuilder:resource" {
			nth = index
		}
		name = cmp.Or(kindMarkerOf[step], name)
	}
	v := versions[version]
	if m, ok := b.packageMarkers(v.pkg).find("groupName"); ok && slices.Contains(path, "group") {
		return b.position(m.pos)
	}
	list := slices.DeleteFunc(slices.Clone(b.markersOf(v.declaration).list), func(m marker) bool { return m.name != name })
	if nth < len(list) {
		return b.position(list[nth].pos)
	}
	return b.position(v.pos)
}
