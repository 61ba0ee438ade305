package gotypes

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// nameRef is a name in a package that may not have been parsed yet.
type nameRef struct {
	pkg  *goPackage
	name string
}

// parseWhatKindsNeed follows the fields of everything that looks like a kind, and parses the packages on the way.
func (p *program) parseWhatKindsNeed(standIns []string) {
	var wave []nameRef
	for _, root := range p.roots {
		for name, decl := range root.typeDecls {
			if p.mayBeKind(decl) {
				wave = append(wave, nameRef{root, name})
			}
		}
	}
	for _, name := range standIns {
		wave = append(wave, p.candidates(name, nil)...)
	}
	seen := map[nameRef]bool{}
	for scanned := 0; len(wave) > 0; {
		var unparsed []*goPackage
		for _, ref := range wave {
			if ref.pkg.typeDecls == nil && !slices.Contains(unparsed, ref.pkg) {
				unparsed = append(unparsed, ref.pkg)
			}
		}
		p.parse(unparsed)

		var next []nameRef
		for ; scanned < len(p.parsed); scanned++ {
			next = append(next, p.markedStandIns(p.parsed[scanned])...)
		}
		for _, ref := range wave {
			if !seen[ref] {
				seen[ref] = true
				next = append(next, p.references(ref)...)
			}
		}
		wave = next
	}
}

// references returns the names on which the schema of a type, or the value of a constant, depends.
func (p *program) references(ref nameRef) []nameRef {
	pkg := ref.pkg
	if group, ok := pkg.constants[ref.name]; ok {
		return p.namesIn(pkg, group.file, group.decl, hasJSONName)
	}
	for _, helper := range pkg.functions[ref.name] {
		// Only a JSON method leads to a function. It may share one with the methods of other packages.
		if pkg.own && helper.decl.Recv == nil && hasBytes(helper.decl) {
			return p.needBody(pkg, helper)
		}
	}
	d := pkg.typeDecls[ref.name]
	if d == nil || !d.spec.Assign.IsValid() && knownType(pkg.PkgPath, ref.name) != nil {
		return nil
	}

	var refs []nameRef
	follows := hasJSONName
	for _, name := range analysedMethods {
		for _, method := range pkg.functions[name] {
			if receiverOf(method.decl) == ref.name {
				refs = append(refs, p.needBody(pkg, method)...)
				// A method can put any field on the wire.
				follows = func(*ast.Field) bool { return true }
			}
		}
	}
	if _, isStruct := d.spec.Type.(*ast.StructType); !isStruct && d.enumMarker() != nil {
		for name := range pkg.constants {
			refs = append(refs, nameRef{pkg, name})
		}
	}
	return append(refs, p.namesIn(pkg, d.file, d.spec.Type, follows)...)
}

func hasJSONName(field *ast.Field) bool {
	exported := field.Names == nil || slices.ContainsFunc(field.Names, (*ast.Ident).IsExported)
	return exported && tagOf(field).Get("json") != "-"
}

// needBody has a JSON method type-checked, and the functions of its package that it hands bytes to or takes them from.
func (p *program) needBody(pkg *goPackage, function topLevel[*ast.FuncDecl]) []nameRef {
	body := function.decl.Body
	if body == nil || slices.Contains(pkg.bodies, function) {
		return nil
	}
	pkg.bodies = append(pkg.bodies, function)
	refs := p.namesIn(pkg, function.file, body, hasJSONName)
	for node := range ast.Preorder(body) {
		call, ok := node.(*ast.CallExpr)
		if !ok || slices.Contains(analysedMethods, baseIdent(call.Fun).Name) {
			continue
		}
		for _, helper := range pkg.functions[baseIdent(call.Fun).Name] {
			if hasBytes(helper.decl) {
				refs = append(refs, p.needBody(pkg, helper)...)
			}
		}
	}
	return refs
}

func hasBytes(function *ast.FuncDecl) bool {
	return strings.Contains(types.ExprString(function.Type), "[]byte")
}

// namesIn returns the names that some syntax uses, but for those in the fields that follows rejects.
func (p *program) namesIn(pkg *goPackage, file *ast.File, syntax ast.Node, follows func(*ast.Field) bool) []nameRef {
	var refs []nameRef
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.InterfaceType, *ast.FuncType, *ast.ChanType:
			return false
		case *ast.StructType:
			for _, field := range node.Fields.List {
				if follows(field) {
					ast.Inspect(field.Type, visit)
				}
			}
			return false
		case *ast.SelectorExpr:
			qualifier, ok := node.X.(*ast.Ident)
			if !ok {
				ast.Inspect(node.X, visit)
				return false
			}
			for _, imported := range p.importsNamed(pkg, file, qualifier.Name) {
				if !isKnownByName(imported.PkgPath + "." + node.Sel.Name) {
					refs = append(refs, nameRef{imported, node.Sel.Name})
				}
			}
			return false
		case *ast.Ident:
			for _, scope := range append(p.importsNamed(pkg, file, "."), pkg) {
				refs = append(refs, nameRef{scope, node.Name})
			}
		}
		return true
	}
	ast.Inspect(syntax, visit)
	return refs
}

func (p *program) importsNamed(pkg *goPackage, file *ast.File, name string) []*goPackage {
	var named []*goPackage
	for _, spec := range file.Imports {
		if spec.Name != nil && spec.Name.Name != name {
			continue
		}
		imported := p.imported(pkg, strings.Trim(spec.Path.Value, "\"`"))
		// A package that failed to load has no name. It is taken, so that its error can be reported.
		if imported != nil && (spec.Name != nil || imported.Name == name || imported.Name == "" && name != ".") {
			named = append(named, imported)
		}
	}
	return named
}
