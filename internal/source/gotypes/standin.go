package gotypes

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// candidates returns the types that the name of a stand-in may refer to. An unqualified name is looked up in the
// package from, or without one in the roots.
func (p *program) candidates(name string, from *goPackage) []nameRef {
	name = name[strings.LastIndex(name, "]")+1:]
	scope := p.roots
	if from != nil {
		scope = []*goPackage{from}
	}
	dot := strings.LastIndex(name, ".")
	if dot >= 0 {
		scope = slices.Clone(scope)
		seen := map[*goPackage]bool{}
		for i := 0; i < len(scope); i++ {
			for _, path := range p.importPaths(scope[i]) {
				if imported := p.imported(scope[i], path); !seen[imported] {
					seen[imported] = true
					scope = append(scope, imported)
				}
			}
		}
	}
	var refs []nameRef
	for _, pkg := range scope {
		if patches.Names(name, schema.TypeName{Package: pkg.PkgPath, Name: name[dot+1:]}) {
			refs = append(refs, nameRef{pkg, name[dot+1:]})
		}
	}
	return refs
}

// markedStandIns returns the types that a package's +crdpatch:as markers name.
func (p *program) markedStandIns(pkg *goPackage) []nameRef {
	var refs []nameRef
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if name, ok := strings.CutPrefix(markerText(comment), patchPrefix+"as="); ok {
					refs = append(refs, p.candidates(strings.Trim(name, ` "`), pkg)...)
				}
			}
		}
	}
	return refs
}

// resolveType returns the stand-in type written as T, package.T, []T or map[string]T. Of several, the one nearest in
// the import graph wins.
func (p *program) resolveType(name string, from *goPackage) (types.Type, error) {
	if elem, ok := strings.CutPrefix(name, "[]"); ok {
		t, err := p.resolveType(elem, from)
		return types.NewSlice(t), err
	}
	if elem, ok := strings.CutPrefix(name, "map[string]"); ok {
		t, err := p.resolveType(elem, from)
		return types.NewMap(types.Typ[types.String], t), err
	}
	for _, ref := range p.candidates(name, from) {
		if decl := ref.pkg.typeDecls[ref.name]; decl != nil && decl.spec.TypeParams == nil {
			return decl.goType(), nil
		}
	}
	if builtin, ok := types.Universe.Lookup(name).(*types.TypeName); ok {
		return builtin.Type(), nil
	}
	return nil, fmt.Errorf("no type %q in the API's packages or in those that they import", name)
}

// withStandIn returns a patch with the schema of the type that its as operation names. An unqualified name is looked up
// as by candidates.
func (b *builder) withStandIn(patch patches.Patch, from *goPackage) (patches.Patch, error) {
	if patch.As == "" {
		return patch, nil
	}
	t, err := b.resolveType(patch.As, from)
	if err != nil {
		return patch, fmt.Errorf("as: %w", err)
	}
	patch.StandIn = b.typeNode(t, usage{}, nil)
	b.fillAll()
	return patch, nil
}
