package generate

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// errNotNeeded answers the import of a package that no schema depends on. go/types then lets every use of it pass.
var errNotNeeded = errors.New("not needed")

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// typeCheck checks the declarations of the parsed packages, and the function bodies of the user's roots.
func (p *program) typeCheck() {
	var group sync.WaitGroup
	bodyErrors := make([][]types.Error, len(p.roots))
	for i, root := range p.roots {
		if root.own {
			group.Go(func() { bodyErrors[i] = p.checkAlone(root) })
		}
	}
	for _, pkg := range p.parsed {
		p.checkDeclarations(pkg)
	}
	group.Wait()

	for i, root := range p.roots {
		for path := range root.Imports() {
			if imported := p.imported(root, path); root.own && imported.typeDecls == nil && len(imported.GoFiles)+len(imported.IgnoredFiles) == 0 {
				p.reportListErrors(imported)
			}
		}
		if len(bodyErrors[i]) == 0 {
			continue
		}
		generated := generatedNames(root)
		for _, err := range bodyErrors[i] {
			if !slices.ContainsFunc(generated, func(name string) bool { return strings.Contains(err.Msg, name) }) {
				p.reportTypeError(err)
			}
		}
	}
}

func (p *program) reportTypeError(err types.Error) {
	// A message that starts with a tab continues the one before.
	if !strings.HasPrefix(err.Msg, "\t") {
		p.report(diag.Errorf(p.position(err.Pos), "go-compile", "%s", err.Msg))
	}
}

func (p *program) checkDeclarations(pkg *goPackage) {
	if pkg.TypesInfo != nil {
		return
	}
	pkg.TypesInfo = &types.Info{Defs: map[*ast.Ident]types.Object{}}
	config := types.Config{
		IgnoreFuncBodies: true,
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if path == "unsafe" {
				return types.Unsafe, nil
			}
			if imported := p.imported(pkg, path); imported != nil && imported.typeDecls != nil {
				if p.checkDeclarations(imported); imported.Types != nil {
					return imported.Types, nil
				}
			}
			return &types.Package{}, errNotNeeded
		}),
		Error: func(err error) {
			if err, ok := errors.AsType[types.Error](err); ok && pkg.own && !err.Soft && pkg.inTypeDeclaration(err.Pos) {
				p.reportTypeError(err)
			}
		},
	}
	config.Importer = p.naming(pkg, config.Importer)
	pkg.Types, _ = config.Check(pkg.PkgPath, p.fset, pkg.Syntax, pkg.TypesInfo) // Errors went to config.Error.
	p.byTypes[pkg.Types] = pkg
}

// naming gives the stand-in for a package that is not needed its real name, which go/types would guess from the path.
func (p *program) naming(pkg *goPackage, importer types.Importer) types.Importer {
	return importerFunc(func(path string) (*types.Package, error) {
		imported, err := importer.Import(path)
		if raw := pkg.Package.Package.Imports[path]; err != nil && raw != nil {
			imported = types.NewPackage(path, raw.Name)
		}
		return imported, err
	})
}

func (pkg *goPackage) inTypeDeclaration(pos token.Pos) bool {
	for _, decl := range pkg.typeDecls {
		if decl.spec.Pos() <= pos && pos < decl.spec.End() {
			return true
		}
	}
	return false
}

// checkAlone returns the errors that a package has whatever its imports hold. Loading those whole would take longer
// than the rest of the run.
func (p *program) checkAlone(pkg *goPackage) []types.Error {
	for _, file := range pkg.Syntax {
		if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "." }) {
			return nil
		}
	}
	var found []types.Error
	config := types.Config{
		Importer: p.naming(pkg, importerFunc(func(string) (*types.Package, error) { return nil, errNotNeeded })),
		Error: func(err error) {
			if err, ok := errors.AsType[types.Error](err); ok && !err.Soft && !strings.HasPrefix(err.Msg, "could not import") {
				found = append(found, err)
			}
		},
	}
	_, _ = config.Check(pkg.PkgPath, p.fset, pkg.Syntax, nil) // Errors went to config.Error.
	return found
}

// generatedNames returns what hidden or not yet generated code may declare, and so is no error to lack.
func generatedNames(pkg *goPackage) []string {
	names := []string{"DeepCopy", "Convert_"}
	for _, path := range pkg.IgnoredFiles {
		src, err := os.ReadFile(path)
		if err != nil || !strings.Contains(string(src), generatedTag) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, src, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				names = append(names, node.Name.Name)
				return false
			case *ast.ValueSpec:
				names = append(names, node.Names[0].Name)
			}
			return true
		})
	}
	return names
}
