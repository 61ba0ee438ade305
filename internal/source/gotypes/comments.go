package gotypes

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"
	"strings"

	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// declaration is a type or a field, with its comments.
type declaration struct {
	pkg   *goPackage
	file  *ast.File
	pos   token.Pos
	label string
	// spec is nil for a field.
	spec *ast.TypeSpec
	// syntax is spec, or the field.
	syntax ast.Node
	// shape is the schema that the markers apply to. It is nil for a declaration that no kind uses.
	shape *schema.Node
	// doc touches the declaration. above is the comment before that, which kubebuilder also reads markers from.
	doc, above *ast.CommentGroup
	markers    *markerSet
}

func (d *declaration) target() markers.TargetType {
	if d.spec == nil {
		return markers.DescribesField
	}
	return markers.DescribesType
}

// index finds a package's declarations by the position of their name.
type index struct {
	declarations map[token.Pos]*declaration
	// owners says which declaration each comment belongs to.
	owners map[*ast.CommentGroup]*declaration
}

func (pkg *goPackage) indexed() *index {
	if pkg.index != nil {
		return pkg.index
	}
	pkg.index = &index{map[token.Pos]*declaration{}, map[*ast.CommentGroup]*declaration{}}
	for _, file := range pkg.Syntax {
		after := file.Name.End()
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if decl.Body != nil && (slices.Contains(analysedMethods, decl.Name.Name) || hasBytes(decl)) {
					pkg.indexFields(&declaration{file: file, label: cmp.Or(receiverOf(decl), decl.Name.Name)},
						decl.Body)
				}
			case *ast.GenDecl:
				if decl.Tok == token.TYPE {
					after = pkg.indexTypeDecl(decl, after)
				}
			}
			after = max(after, decl.End())
		}
	}
	return pkg.index
}

// indexTypeDecl returns where the declaration ends, with the comment on its last line.
func (pkg *goPackage) indexTypeDecl(decl *ast.GenDecl, after token.Pos) token.Pos {
	for _, spec := range decl.Specs {
		spec := spec.(*ast.TypeSpec)
		d := pkg.typeDecls[spec.Name.Name]
		if decl.Lparen.IsValid() {
			pkg.index.attach(d, spec.Doc, max(after, decl.Lparen), spec.Pos())
		} else {
			pkg.index.attach(d, decl.Doc, after, decl.Pos())
		}
		pkg.indexFields(d, spec.Type)
		after = endOfLine(spec, spec.Comment)
	}
	return after
}

func (pkg *goPackage) indexFields(owner *declaration, syntax ast.Node) {
	ast.Inspect(syntax, func(node ast.Node) bool {
		structType, ok := node.(*ast.StructType)
		if !ok {
			return true
		}
		after := structType.Fields.Opening
		for _, field := range structType.Fields.List {
			names := field.Names
			if names == nil {
				names = []*ast.Ident{baseIdent(field.Type)}
			}
			for _, name := range names {
				d := &declaration{
					pkg: pkg, file: owner.file, syntax: field, pos: name.Pos(), label: owner.label + "." + name.Name,
				}
				pkg.index.attach(d, field.Doc, after, field.Pos())
				pkg.indexFields(d, field.Type)
			}
			after = endOfLine(field, field.Comment)
		}
		return false
	})
}

func endOfLine(node ast.Node, trailing *ast.CommentGroup) token.Pos {
	if trailing != nil {
		return trailing.End()
	}
	return node.End()
}

// attach gives d its comments. after is the end of whatever comes before it, and start its own beginning.
func (x *index) attach(d *declaration, doc *ast.CommentGroup, after, start token.Pos) {
	x.declarations[d.pos] = d
	d.doc = doc
	if doc != nil {
		x.owners[doc] = d
		start = doc.Pos()
	}
	comments := d.file.Comments
	if i := sort.Search(len(comments), func(i int) bool {
		return comments[i].Pos() >= start
	}) - 1; i >= 0 && comments[i].Pos() >= after {
		x.owners[comments[i]] = d
		d.above = comments[i]
	}
}

// declarationOf returns the declaration of a type name or a field. It is nil for a builtin, and for a
// type inside a function.
func (p *program) declarationOf(object types.Object) *declaration {
	if name, isType := object.(*types.TypeName); isType && name == nil {
		return nil
	}
	if pkg := p.byTypes[object.Pkg()]; pkg != nil {
		return pkg.indexed().declarations[object.Pos()]
	}
	return nil
}

func (p *program) source(d *declaration, pos token.Pos) schema.Source {
	return schema.Source{Position: p.position(pos), Label: d.label, Imported: !d.pkg.own && !d.pkg.root}
}

// markerText returns "+name=value" for a marker, and "" for any other comment.
func markerText(comment *ast.Comment) string {
	if text := strings.TrimSpace(comment.Text[2:]); comment.Text[1] == '/' && strings.HasPrefix(text, "+") {
		return text
	}
	return ""
}

// comment returns the comment that is exactly the given marker, or nil.
func (d *declaration) comment(marker string) *ast.Comment {
	for _, group := range []*ast.CommentGroup{d.above, d.doc} {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if markerText(comment) == marker {
				return comment
			}
		}
	}
	return nil
}

// description returns the doc comment without what Kubernetes' conventions keep from users: markers, TODO lines, and
// all that follows a --- line.
func (d *declaration) description() string {
	if d.doc == nil {
		return ""
	}
	prose := ast.CommentGroup{List: slices.DeleteFunc(slices.Clone(d.doc.List), func(c *ast.Comment) bool {
		return markerText(c) != ""
	})}
	isBlock := slices.ContainsFunc(prose.List, func(c *ast.Comment) bool { return c.Text[1] == '*' })
	var lines []string
	fenced := false
	for line := range strings.SplitSeq(strings.TrimSuffix(prose.Text(), "\n"), "\n") {
		if isBlock {
			line = strings.TrimSpace(line)
		}
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			fenced = !fenced
		}
		if !fenced && strings.HasPrefix(line, "---") {
			break
		}
		if fenced || !strings.HasPrefix(line, "TODO") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
