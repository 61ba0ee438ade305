package generate

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// schemaClues are what a dependency's file must contain to matter. The rest, such as megabytes of protobuf code, is
// not parsed.
var schemaClues = []string{"\ntype ", "\nconst (", "arshalJSON(", "arshalText(", "OpenAPISchema"}

func mattersToSchema(src []byte) bool {
	if bytes.Count(src, []byte("\nconst ")) > bytes.Count(src, []byte("\nconst _")) {
		return true
	}
	return slices.ContainsFunc(schemaClues, func(clue string) bool { return bytes.Contains(src, []byte(clue)) })
}

// parse reads the packages' files, all at once.
func (p *program) parse(pkgs []*goPackage) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	failures := make([][]error, len(pkgs))
	for i, pkg := range pkgs {
		pkg.Syntax, failures[i] = make([]*ast.File, len(pkg.GoFiles)), make([]error, len(pkg.GoFiles))
		for j, name := range pkg.GoFiles {
			group.Go(func() error {
				src, err := os.ReadFile(name)
				if err == nil && (pkg.own || pkg.root || mattersToSchema(src)) {
					pkg.Syntax[j], err = parser.ParseFile(p.fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
				}
				failures[i][j] = err
				return nil
			})
		}
	}
	_ = group.Wait() // Failures are collected, so that all are reported.

	for i, pkg := range pkgs {
		pkg.Syntax = slices.DeleteFunc(pkg.Syntax, func(file *ast.File) bool { return file == nil })
		p.parsed = append(p.parsed, pkg)
		pkg.indexTypes()
		for _, err := range failures[i] {
			if list, ok := errors.AsType[scanner.ErrorList](err); ok {
				p.report(diag.Errorf(p.relative(list[0].Pos), "go-compile", "syntax error: %s", list[0].Msg))
			} else if err != nil {
				p.report(diag.Errorf(diag.Position{}, "go-compile", "%v", err))
			}
		}
		if errors.Join(failures[i]...) == nil && (len(pkg.GoFiles) > 0 || !pkg.root) {
			p.reportListErrors(pkg)
		}
	}
}

func (pkg *goPackage) indexTypes() {
	pkg.typeDecls, pkg.marshals = map[string]*declaration{}, map[string]bool{}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Recv != nil && len(decl.Recv.List) == 1 && decl.Name.Name == "MarshalJSON" {
					pkg.marshals[baseIdent(decl.Recv.List[0].Type).Name] = true
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.TypeSpec); ok {
						pkg.typeDecls[spec.Name.Name] = &declaration{pkg: pkg, file: file, spec: spec, pos: spec.Name.Pos(), label: spec.Name.Name}
					}
				}
			}
		}
	}
}

// baseIdent returns T for T, *T, pkg.T and T[A], and an empty name for anything else.
func baseIdent(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.StarExpr:
		return baseIdent(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.IndexExpr:
		return baseIdent(expr.X)
	case *ast.IndexListExpr:
		return baseIdent(expr.X)
	}
	return &ast.Ident{}
}

// typeRef is a name in a package that may not have been parsed yet.
type typeRef struct {
	pkg  *goPackage
	name string
}

// parseWhatKindsNeed follows the fields of everything that looks like a kind, and parses the packages on the way.
func (p *program) parseWhatKindsNeed(standIns []string) {
	var wave []typeRef
	for _, root := range p.roots {
		for name, decl := range root.typeDecls {
			if p.mayBeKind(decl) {
				wave = append(wave, typeRef{root, name})
			}
		}
	}
	for _, name := range standIns {
		wave = append(wave, p.candidates(name, nil)...)
	}
	seen := map[typeRef]bool{}
	for scanned := 0; len(wave) > 0; {
		var unparsed []*goPackage
		for _, ref := range wave {
			if ref.pkg.typeDecls == nil && !slices.Contains(unparsed, ref.pkg) {
				unparsed = append(unparsed, ref.pkg)
			}
		}
		p.parse(unparsed)

		var next []typeRef
		for ; scanned < len(p.parsed); scanned++ {
			next = append(next, p.markedStandIns(p.parsed[scanned])...)
		}
		for _, ref := range wave {
			if decl := ref.pkg.typeDecls[ref.name]; decl != nil && !seen[ref] && knownTypes[ref.pkg.PkgPath+"."+ref.name] == nil {
				seen[ref] = true
				next = append(next, p.references(decl)...)
			}
		}
		wave = next
	}
}

// mayBeKind decides by syntax alone. A version may define its kind as another version's: `type Widget v1.Widget`.
func (p *program) mayBeKind(d *declaration) bool {
	if baseIdent(d.spec.Type).Name == "" {
		return embedsObjectMeta(d.spec)
	}
	d.pkg.indexed()
	return d.hasComment("+kubebuilder:object:root=true") && !d.spec.Assign.IsValid() || slices.ContainsFunc(p.roots, func(root *goPackage) bool {
		namesake := root.typeDecls[d.label]
		return namesake != nil && embedsObjectMeta(namesake.spec)
	})
}

func embedsObjectMeta(spec *ast.TypeSpec) bool {
	structType, ok := spec.Type.(*ast.StructType)
	return ok && slices.ContainsFunc(structType.Fields.List, func(field *ast.Field) bool {
		return field.Names == nil && baseIdent(field.Type).Name == "ObjectMeta"
	})
}

// references returns the names in a type's declaration that can reach the wire.
func (p *program) references(decl *declaration) []typeRef {
	var refs []typeRef
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.InterfaceType, *ast.FuncType, *ast.ChanType:
			return false
		case *ast.StructType:
			for _, field := range node.Fields.List {
				exported := field.Names == nil || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported)
				if decl.pkg.marshals[decl.label] || exported && tagOf(field).Get("json") != "-" {
					ast.Inspect(field.Type, visit)
				}
			}
			return false
		case *ast.SelectorExpr:
			for _, pkg := range p.importsNamed(decl.pkg, decl.file, baseIdent(node.X).Name) {
				refs = append(refs, typeRef{pkg, node.Sel.Name})
			}
			return false
		case *ast.Ident:
			for _, pkg := range append(p.importsNamed(decl.pkg, decl.file, "."), decl.pkg) {
				refs = append(refs, typeRef{pkg, node.Name})
			}
		}
		return true
	}
	ast.Inspect(decl.spec.Type, visit)
	return refs
}

func (p *program) importsNamed(pkg *goPackage, file *ast.File, name string) []*goPackage {
	var named []*goPackage
	for _, spec := range file.Imports {
		if spec.Name != nil && spec.Name.Name != name {
			continue
		}
		// A package that failed to load has no name. It is taken, so that its error is reported.
		if imported := p.imported(pkg, strings.Trim(spec.Path.Value, "\"`")); imported != nil && (spec.Name != nil || imported.Name == name || imported.Name == "") {
			named = append(named, imported)
		}
	}
	return named
}

func tagOf(field *ast.Field) reflect.StructTag {
	if field.Tag == nil || field.Tag.Kind != token.STRING {
		return ""
	}
	tag, _ := strconv.Unquote(field.Tag.Value)
	return reflect.StructTag(tag)
}
