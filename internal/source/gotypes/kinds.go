package gotypes

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"
	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Tools and people tell from this annotation which release of controller-tools gave the markers their meaning.
const (
	toolAnnotation = "controller-gen.kubebuilder.io/version"
	toolVersion    = "v0.23.0"
)

type (
	specMarker interface {
		ApplyToCRD(*v1.CustomResourceDefinitionSpec, string) error
	}
	crdMarker interface {
		ApplyToCRD(*v1.CustomResourceDefinition, string) error
	}
)

var (
	_ specMarker = crdmarkers.Resource{}
	_ crdMarker  = crdmarkers.Metadata{}
)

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

func (b *builder) crd(versions []kindVersion) *schema.CRD {
	slices.SortStableFunc(versions, func(x, y kindVersion) int { return strings.Compare(x.version, y.version) })
	kind := versions[0].label
	var crd v1.CustomResourceDefinition
	crd.Spec = v1.CustomResourceDefinitionSpec{
		Group: versions[0].group,
		Scope: v1.NamespaceScoped,
		Names: v1.CustomResourceDefinitionNames{
			Kind: kind, ListKind: kind + "List", Singular: strings.ToLower(kind),
			Plural: strings.ToLower(flect.Pluralize(kind)),
		},
	}
	var roots []*schema.Node
	var packages []string
	for i, v := range versions {
		if i > 0 && v.version == versions[i-1].version {
			b.report(diag.Errorf(b.position(v.pos), "versions", "%s is defined twice in %s/%s: also at %s", kind,
				v.group, v.version, b.position(versions[i-1].pos)))
			return nil
		}
		crd.Spec.Versions = append(crd.Spec.Versions, v1.CustomResourceDefinitionVersion{Name: v.version, Served: true})
		roots = append(roots, b.rootNode(v))
		packages = append(packages, v.pkg.PkgPath)
	}
	marked := b.storageVersion(versions)
	stored := max(marked, 0)
	crd.Spec.Versions[stored].Storage = true
	// The stored version speaks last, and so decides what all versions share.
	for _, v := range append(slices.Delete(slices.Clone(versions), stored, stored+1), versions[stored]) {
		b.applyKindMarkers(&crd, v)
	}
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Storage = i == marked
	}
	if !slices.ContainsFunc(crd.Spec.Versions, func(v v1.CustomResourceDefinitionVersion) bool { return v.Served }) {
		b.report(diag.Errorf(b.position(versions[stored].pos), "versions", "no version of %s is served", kind))
	}
	if !b.omitToolVersion {
		metav1.SetMetaDataAnnotation(&crd.ObjectMeta, toolAnnotation, toolVersion)
	}
	crd.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
	return &schema.CRD{Meta: crd.ObjectMeta, Spec: crd.Spec, Roots: roots, Packages: packages,
		Locate: func(path ...any) diag.Position {
			return b.locateInKind(versions, stored, path)
		}}
}

// rootNode returns the schema of a whole resource.
func (b *builder) rootNode(v kindVersion) *schema.Node {
	b.checkRootMetadata(v)
	return b.layered(b.typeNode(v.goType(), usage{objectsOnly: true}, v.declaration), schema.Layer{Apply: asResource})
}

// asResource returns the schema of a type as that of a whole resource, whose metadata the server checks by itself.
func asResource(n *schema.Node) *schema.Node {
	if n.Type == anyType {
		n = n.With(func(p *schema.Props) {
			p.Type = schema.Object
			p.Nullable = false
		})
	}
	return n.WithChild("metadata", schema.New(schema.Props{Type: schema.Object}))
}

// checkRootMetadata reports a kind without metadata, and the markers on its metadata, which a CRD cannot hold.
func (b *builder) checkRootMetadata(v kindVersion) {
	fields, _ := jsonFields(v.goType().Underlying().(*types.Struct), b.hasSchema)
	i := slices.IndexFunc(fields, func(field jsonField) bool { return field.name == "metadata" })
	if i < 0 {
		b.report(diag.Errorf(b.position(v.pos), "kind-invalid", "%s has no metadata field in JSON", v.label).
			WithHint("tag the embedded metav1.ObjectMeta `json:\"metadata,omitempty\"`"))
		return
	}
	d := b.declarationOf(fields[i].Var)
	for _, m := range b.markersOf(d).list {
		if !m.changesSchema() || !d.pkg.own || m.name == "k8s:required" {
			continue
		}
		hint := "delete it"
		if _, isRule := m.value.(crdmarkers.XValidation); isRule {
			hint = "move it to the comment of " + v.label +
				", where the rule can read self.metadata.name and self.metadata.generateName"
		}
		b.report(diag.Errorf(b.position(m.pos), "marker-misplaced",
			"+%s is on the metadata of %s, where it does nothing", m.name, v.label).
			WithHint(hint))
	}
}

// storageVersion returns -1 if no marker tells. A patch still may.
func (b *builder) storageVersion(versions []kindVersion) int {
	stored := -1
	for i, v := range versions {
		m, ok := b.markersOf(v.declaration).find("kubebuilder:storageversion")
		if ok && stored >= 0 {
			b.report(diag.Errorf(b.position(m.pos), "versions", "%s has two storage versions, %s and %s", v.label,
				versions[stored].version, v.version).
				WithHint("keep +kubebuilder:storageversion on one of them"))
		} else if ok {
			stored = i
		}
	}
	if len(versions) == 1 {
		return 0
	}
	return stored
}

func (b *builder) applyKindMarkers(crd *v1.CustomResourceDefinition, v kindVersion) {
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
			if i := slices.IndexFunc(value.Labels, func(label string) bool {
				return !strings.Contains(label, "=")
			}); i >= 0 {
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
	"names": "kubebuilder:resource", "scope": "kubebuilder:resource",
	"additionalPrinterColumns": "kubebuilder:printcolumn",
	"scale":                    "kubebuilder:subresource:scale", "selectableFields": "kubebuilder:selectablefield",
	"deprecationWarning": "kubebuilder:deprecatedversion", "labels": "kubebuilder:metadata",
	"annotations": "kubebuilder:metadata",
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
	list := slices.DeleteFunc(slices.Clone(b.markersOf(v.declaration).list), func(m marker) bool {
		return m.name != name
	})
	if nth < len(list) {
		return b.position(list[nth].pos)
	}
	return b.position(v.pos)
}
