package gotypes

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
)

// errNotNeeded answers the import of a package that no schema depends on. go/types then lets every use of it pass.
var errNotNeeded = errors.New("not needed")

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// typeCheck works out the types of a parsed package. Its errors are kept for the types that they leave unknown: all
// others are the compiler's job.
func (p *program) typeCheck(pkg *goPackage) {
	if pkg.TypesInfo != nil {
		return
	}
	pkg.TypesInfo = &types.Info{}
	files := pkg.Syntax
	if len(pkg.bodies) > 0 {
		files = pkg.withNeededBodies()
		pkg.TypesInfo.Types = map[ast.Expr]types.TypeAndValue{}
		pkg.TypesInfo.Defs = map[*ast.Ident]types.Object{}
		pkg.TypesInfo.Uses = map[*ast.Ident]types.Object{}
	}
	config := types.Config{
		IgnoreFuncBodies: len(pkg.bodies) == 0,
		Importer:         importerFunc(func(path string) (*types.Package, error) { return p.importTypes(pkg, path) }),
		Error: func(err error) {
			typeErr, ok := errors.AsType[types.Error](err)
			if ok && !typeErr.Soft {
				pkg.typeErrors = append(pkg.typeErrors, typeErr)
			}
		},
	}
	pkg.Types, _ = config.Check(pkg.PkgPath, p.fset, files, pkg.TypesInfo) // Errors went to config.Error.
	p.byTypes[pkg.Types] = pkg
}

func (p *program) importTypes(from *goPackage, path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	imported := p.imported(from, path)
	if imported == nil || imported.Name == "" {
		return nil, errNotNeeded
	}
	if imported.typeDecls != nil {
		p.typeCheck(imported)
	}
	if imported.Types == nil || len(imported.Syntax) == 0 {
		// go/types would guess the name from the path.
		return types.NewPackage(path, imported.Name), errNotNeeded
	}
	return imported.Types, nil
}

// withNeededBodies returns the package's files with no function bodies but those that tell a type's JSON.
func (pkg *goPackage) withNeededBodies() []*ast.File {
	var files []*ast.File
	for _, file := range pkg.Syntax {
		trimmed := *file
		trimmed.Decls = slices.Clone(file.Decls)
		for i, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if ok && !slices.Contains(pkg.bodies, topLevel[*ast.FuncDecl]{function, file}) {
				signature := *function
				signature.Body = nil
				trimmed.Decls[i] = &signature
			}
		}
		files = append(files, &trimmed)
	}
	return files
}
