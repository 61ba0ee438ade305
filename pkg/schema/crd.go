package schema

import (
	"encoding/json"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// CRD is a CustomResourceDefinition whose schemas are graphs. They have a cycle where a Go type is recursive.
type CRD struct {
	// Meta and Spec hold everything but the schemas.
	Meta metav1.ObjectMeta
	Spec v1.CustomResourceDefinitionSpec
	// Roots holds the schema of each of Spec.Versions.
	Roots []*Node
	// Packages are the import paths of the Go types behind the versions.
	Packages []string
	// Locate returns the line of an input file behind a path in the CRD's document: string keys and int indexes.
	Locate func(path ...any) diag.Position
}

// WithRoots returns a copy of c in which edit has replaced the schema of each version.
func (c *CRD) WithRoots(edit func(version int, root *Node) *Node) *CRD {
	edited := *c
	edited.Roots = make([]*Node, len(c.Roots))
	for i, root := range c.Roots {
		edited.Roots[i] = edit(i, root)
	}
	return &edited
}

// Rewrite returns the CRDs with edit applied once to each distinct node, as by a [Rewriter].
func Rewrite(crds []*CRD, edit func(*Node) *Node) []*CRD {
	rewriter := NewRewriter(edit)
	return MapRoots(crds, rewriter.Rewrite)
}

// MapRoots returns the CRDs with each schema replaced.
func MapRoots(crds []*CRD, edit func(root *Node) *Node) []*CRD {
	edited := make([]*CRD, len(crds))
	for i, crd := range crds {
		edited[i] = crd.WithRoots(func(_ int, root *Node) *Node { return edit(root) })
	}
	return edited
}

// Roots returns the schemas of all versions of the CRDs.
func Roots(crds []*CRD) []*Node {
	var roots []*Node
	for _, crd := range crds {
		roots = append(roots, crd.Roots...)
	}
	return roots
}

// Kind returns the kind that the CRD defines.
func (c *CRD) Kind() string { return c.Spec.Names.Kind }

// Is reports whether name, as Kind or Kind.group, names the CRD's kind.
func (c *CRD) Is(name string) bool { return name == c.Kind() || name == c.Kind()+"."+c.Spec.Group }

// SourceOf returns the place to blame for a key of [Origin.Marks] at path: in Go code, or else in the input file.
func (c *CRD) SourceOf(version int, path Path, key string) Source {
	location := []any{"spec", "versions", version, "schema", "openAPIV3Schema"}
	n := c.Roots[version]
	source := n.Origin.Source
	for _, step := range path {
		if step == Each {
			location = append(location, n.ElemKeyword())
		} else {
			location = append(location, "properties", step)
		}
		n = n.Child(step)
		if n.Origin.File != "" {
			source = n.Origin.Source
		}
	}
	if marked := n.Origin.SourceOf(key); marked.File != "" {
		return marked
	}
	if source.File != "" {
		return source
	}
	location = append(location, key)
	if i := slices.IndexFunc(n.XValidations, func(r v1.ValidationRule) bool { return RuleKey(r.Rule) == key }); i >= 0 {
		location = append(location[:len(location)-1], "x-kubernetes-validations", i)
	}
	return Source{Position: c.Position(location...), Label: append(Path{c.Kind()}, path...).String()}
}

// Position is Locate for a CRD that may have none.
func (c *CRD) Position(path ...any) diag.Position {
	if c.Locate == nil {
		return diag.Position{}
	}
	return c.Locate(path...)
}

// Frame returns the CRD in the API's own type, with the given schemas in place of its own.
func (c *CRD) Frame(schemaOf func(version int) *Props) *v1.CustomResourceDefinition {
	crd := &v1.CustomResourceDefinition{
		APIVersion: v1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition",
		ObjectMeta: *c.Meta.DeepCopy(),
		Spec:       *c.Spec.DeepCopy(),
	}
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Schema = &v1.CustomResourceValidation{OpenAPIV3Schema: schemaOf(i)}
	}
	return crd
}

// FrameJSON returns the CRD's document, which has no status, with {} for each schema.
func (c *CRD) FrameJSON() []byte {
	crd := c.Frame(func(int) *Props { return &Props{} })
	return must(json.Marshal(struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta               `json:"metadata"`
		Spec     v1.CustomResourceDefinitionSpec `json:"spec"`
	}{crd.TypeMeta, crd.ObjectMeta, crd.Spec}))
}

// Version returns the index of the named version, or -1.
func (c *CRD) Version(name string) int {
	return slices.IndexFunc(c.Spec.Versions, func(v v1.CustomResourceDefinitionVersion) bool { return v.Name == name })
}

// Resource names one of the CRD's versions in a finding, or the whole kind if version is negative.
func (c *CRD) Resource(version int) diag.Resource {
	r := diag.Resource{Group: c.Spec.Group, Kind: c.Kind()}
	if version >= 0 {
		r.Version = c.Spec.Versions[version].Name
	}
	return r
}
