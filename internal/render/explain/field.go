package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/crdpatch/crdpatch/internal/render/catalog"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Explanation is all that an API says of one field, or of a kind.
type Explanation struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Field has the whole path as its name.
	Field
	Fields []Field `json:"fields"`
}

// Field is one field, without those below it.
type Field struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Required    bool   `json:"required"`
	Description string `json:"description"`
	Facts       []Fact `json:"constraints,omitempty"`
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// Explain looks up KIND[.FIELD...] in CRDs that may have cycles. As with kubectl, KIND is any of its names, and a path
// passes through lists and maps. apiVersion, with or without its group, may be empty for the preferred one. A name that
// matches nothing is a [diag.UsageError].
func Explain(crds []*schema.CRD, query, apiVersion string) (Explanation, error) {
	path, err := schema.ParsePath(listIndex.ReplaceAllString(query, schema.Each))
	if err != nil {
		return Explanation{}, diag.Usagef("%v", err)
	}
	crd, v, err := findKind(crds, path[0], apiVersion)
	if err != nil {
		return Explanation{}, err
	}
	n := schema.WithImplicitFields([]*schema.CRD{crd})[0].Roots[v]
	at, required := schema.Path{}, false
	for _, step := range path[1:] {
		if step == schema.Each {
			continue
		}
		for core := n.Core(); n != core; n = n.Elem {
			at = append(at, schema.Each)
		}
		if n.Child(step) == nil {
			return Explanation{}, noField(n, append(schema.Path{crd.Kind()}, at...), step)
		}
		n, at, required = n.Child(step), append(at, step), n.Demands(step)
	}

	e := Explanation{
		APIVersion: crd.Spec.Group + "/" + crd.Spec.Versions[v].Name, Kind: crd.Kind(),
		Field: fieldOf(at.String(), n, required, allFacts), Fields: []Field{},
	}
	for _, field := range n.Core().Fields {
		e.Fields = append(e.Fields, fieldOf(field.Name, field.Node, n.Core().Demands(field.Name), writtenFacts))
	}
	return e, nil
}

func fieldOf(name string, n *schema.Node, required bool, listed detail) Field {
	return Field{name, typeOf(n, func(n *schema.Node) string {
		if catalog.IsType(n) {
			return cmp.Or(catalog.GoName(n), n.Type)
		}
		return ""
	}), required, descriptionOf(n), factsOf(n, listed)}
}

func noField(object *schema.Node, at schema.Path, name string) error {
	hint := cmp.Or(diag.DidYouMean(name, object.FieldNames()),
		"its fields are "+strings.Join(object.FieldNames(), ", "))
	if len(object.Fields) == 0 && object.KeepsUnknown() {
		hint = "it is free-form here"
	} else if len(object.Fields) == 0 {
		hint = "it has no fields"
	}
	return diag.Usagef("%s has no field %q: %s", at, name, hint)
}

// findKind picks the version that kubectl would.
func findKind(crds []*schema.CRD, name, apiVersion string) (found *schema.CRD, preferred int, err error) {
	var kinds, versions []string
	for _, crd := range crds {
		names := crd.Spec.Names
		kinds = append(kinds, names.Kind)
		if !slices.ContainsFunc(append([]string{names.Kind, names.Plural, names.Singular}, names.ShortNames...),
			func(known string) bool {
				return strings.EqualFold(known, name)
			}) {
			continue
		}
		for i, v := range crd.Spec.Versions {
			full := crd.Spec.Group + "/" + v.Name
			versions = append(versions, full)
			if apiVersion != full && apiVersion != v.Name && (apiVersion != "" || !v.Served) {
				continue
			}
			if found != nil && found != crd {
				return nil, 0, diag.Usagef("%s is in %s and in %s: choose with --api-version", name, found.Spec.Group,
					crd.Spec.Group)
			}
			if found == nil || version.CompareKubeAwareVersionStrings(v.Name, crd.Spec.Versions[preferred].Name) > 0 {
				found = crd
				preferred = i
			}
		}
	}
	switch {
	case versions == nil:
		err = diag.Usagef("there is no kind %q: %s", name,
			cmp.Or(diag.DidYouMean(name, kinds), "the kinds are "+strings.Join(kinds, ", ")))
	case found == nil:
		err = diag.Usagef("--api-version for %s is one of %s", name, strings.Join(versions, ", "))
	}
	return found, preferred, err
}
