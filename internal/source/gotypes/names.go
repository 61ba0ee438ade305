package gotypes

import (
	"go/ast"
	"go/token"
	"reflect"
	"strconv"
)

// topLevel is a function, a method or a group of constants, with the file whose imports it uses.
type topLevel[T ast.Decl] struct {
	decl T
	file *ast.File
}

// indexNames lists what the package declares.
func (pkg *goPackage) indexNames() {
	pkg.typeDecls = map[string]*declaration{}
	pkg.constants = map[string]topLevel[*ast.GenDecl]{}
	pkg.functions = map[string][]topLevel[*ast.FuncDecl]{}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				pkg.functions[decl.Name.Name] = append(pkg.functions[decl.Name.Name],
					topLevel[*ast.FuncDecl]{decl, file})
			case *ast.GenDecl:
				pkg.indexSpecs(file, decl)
			}
		}
	}
}

func (pkg *goPackage) indexSpecs(file *ast.File, decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			pkg.typeDecls[spec.Name.Name] = &declaration{
				pkg: pkg, file: file, spec: spec, syntax: spec, pos: spec.Name.Pos(), label: spec.Name.Name,
			}
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if decl.Tok == token.CONST {
					pkg.constants[name.Name] = topLevel[*ast.GenDecl]{decl, file}
				}
			}
		}
	}
}

// receiverOf returns the name of the type that has a method, or "" for a function.
func receiverOf(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) != 1 {
		return ""
	}
	return baseIdent(decl.Recv.List[0].Type).Name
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

func tagOf(field *ast.Field) reflect.StructTag {
	if field.Tag == nil || field.Tag.Kind != token.STRING {
		return ""
	}
	tag, _ := strconv.Unquote(field.Tag.Value)
	return reflect.StructTag(tag)
}
