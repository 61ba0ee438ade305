package patches

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// noMatchError is the error of a selector that picks nothing.
type noMatchError struct {
	what string
	near []string
}

func (e *noMatchError) Error() string {
	if len(e.near) == 0 {
		return e.what + " matches nothing"
	}
	return e.what + " matches nothing; near matches: " + strings.Join(e.near, ", ")
}

func noMatch(key, value string, candidates []string) error {
	return &noMatchError{fmt.Sprintf("%s %q", key, value), diag.Nearest(value, candidates, 5)}
}

// roots returns the schemas that Kind and Version leave.
func (s Selector) roots(crds []*schema.CRD) ([]*schema.Node, error) {
	var roots []*schema.Node
	var kinds, versions []string
	for _, crd := range crds {
		kinds = append(kinds, crd.Kind())
		if !s.selectsKind(crd) {
			continue
		}
		for i, version := range crd.Spec.Versions {
			versions = append(versions, version.Name)
			if s.Version == "" || s.Version == version.Name {
				roots = append(roots, crd.Roots[i])
			}
		}
	}
	if roots == nil && versions != nil {
		slices.Sort(versions)
		return nil, &noMatchError{fmt.Sprintf("version %q", s.Version), slices.Compact(versions)}
	}
	for _, kind := range s.kinds() {
		if !slices.ContainsFunc(crds, func(crd *schema.CRD) bool { return crd.Is(kind) }) {
			return nil, noMatch("kind", kind, kinds)
		}
	}
	return roots, nil
}

func (s Selector) kinds() []string {
	if s.Kind == "" {
		return s.Kinds
	}
	return append([]string{s.Kind}, s.Kinds...)
}

func (s Selector) selectsKind(crd *schema.CRD) bool {
	return len(s.kinds()) == 0 || slices.ContainsFunc(s.kinds(), crd.Is)
}

// path returns the selector's path, if any of roots has it.
func (s Selector) path(roots []*schema.Node) (schema.Path, error) {
	path, err := schema.ParsePath(s.Path)
	if err != nil {
		return nil, err
	}
	for i, step := range path {
		var names []string
		var below []*schema.Node
		for _, n := range roots {
			names = append(names, n.FieldNames()...)
			if child := n.Child(step); child != nil {
				below = append(below, child)
			}
		}
		if below == nil {
			miss := &noMatchError{what: fmt.Sprintf("path %q", s.Path)}
			for _, name := range diag.Nearest(step, names, 5) {
				miss.near = append(miss.near, slices.Concat(path[:i], schema.Path{name}, path[i+1:]).String())
			}
			if roots[0].Elem != nil {
				miss.near = append(miss.near, slices.Concat(path[:i], schema.Path{schema.Each}, path[i:]).String())
			}
			return nil, miss
		}
		roots = below
	}
	return path, nil
}

// namesOf returns every type that a selector can know n by.
func namesOf(n *schema.Node) []schema.TypeName {
	return append(slices.Clip(n.Origin.Aliases), n.Origin.Type)
}

// Names reports whether text names the Go type: as Type, or after any tail of the package's import path, with or
// without its slashes (k8s.io/api/core/v1.Pod, core/v1.Pod, v1.Pod, corev1.Pod). Type arguments may be left out.
func Names(text string, t schema.TypeName) bool {
	generic, _, _ := strings.Cut(t.Name, "[")
	if t.Name == "" || text == t.Name || text == generic {
		return t.Name != ""
	}
	qualifier, ok := strings.CutSuffix(text, "."+t.Name)
	if !ok {
		qualifier, ok = strings.CutSuffix(text, "."+generic)
		if !ok {
			return false
		}
	}
	parts := strings.Split(t.Package, "/")
	return strings.HasSuffix("/"+t.Package, "/"+qualifier) ||
		qualifier == strings.Join(parts[max(len(parts)-2, 0):], "")
}

// resolveType returns the types below roots that text names. One name in several packages is ambiguous, unless they
// are the packages of the API's own versions.
func resolveType(text string, roots []*schema.Node) (map[schema.TypeName]bool, error) {
	return resolveAmong(text, typesBelow(roots), roots)
}

func typesBelow(roots []*schema.Node) map[schema.TypeName]bool {
	all := map[schema.TypeName]bool{}
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		for _, name := range append(namesOf(n), n.Origin.Embeds...) {
			all[name] = true
		}
		for _, field := range n.Fields {
			all[field.Owner] = true
		}
	}, roots...)
	delete(all, schema.TypeName{})
	return all
}

func resolveAmong(text string, all map[schema.TypeName]bool, roots []*schema.Node) (map[schema.TypeName]bool, error) {
	if len(all) == 0 {
		return nil, errors.New("CRD files have no Go types: select by path")
	}

	matched := map[schema.TypeName]bool{}
	families := map[string]bool{}
	var full, candidates []string
	for name := range all {
		candidates = append(candidates, name.Name, name.String())
		if Names(text, name) {
			matched[name] = true
			full = append(full, name.String())
			family := name.Package
			if slices.ContainsFunc(roots, func(root *schema.Node) bool { return root.Origin.Type.Package == family }) {
				family = family[:strings.LastIndex(family, "/")+1]
			}
			families[family] = true
		}
	}
	switch {
	case len(matched) == 0:
		near := diag.Nearest(text[strings.LastIndex(text, ".")+1:], candidates, 5)
		return nil, &noMatchError{fmt.Sprintf("type %q", text), near}
	case len(families) > 1:
		slices.Sort(full)
		return nil, fmt.Errorf("type %q is ambiguous: write one of %s", text, strings.Join(full, ", "))
	}
	return matched, nil
}

// ShortNamer returns a function that gives the shortest text by which a selector names a type below roots.
func ShortNamer(roots []*schema.Node) func(schema.TypeName) string {
	all := typesBelow(roots)
	return func(t schema.TypeName) string {
		parts := strings.Split(t.Package, "/")
		for _, text := range []string{t.Name, strings.Join(parts[max(len(parts)-2, 0):], "/") + "." + t.Name} {
			if _, err := resolveAmong(text, all, roots); err == nil {
				return text
			}
		}
		return t.String()
	}
}
