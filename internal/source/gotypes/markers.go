package gotypes

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"sync"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

var registry = sync.OnceValue(func() *markers.Registry {
	r := &markers.Registry{}
	if err := crdmarkers.Register(r); err != nil {
		panic(err) // The definitions are controller-tools' own constants.
	}
	return r
})

// marker is one parsed comment.
type marker struct {
	name  string
	value any
	pos   token.Pos
}

func (m marker) changesSchema() bool {
	_, ok := m.value.(schemaMarker)
	return ok
}

// needsObject is true of a marker that says of a struct that its JSON is an object.
func (m marker) needsObject() bool {
	switch value := m.value.(type) {
	case crdmarkers.Type:
		return value == schema.Object
	case crdmarkers.XValidation, crdmarkers.AtMostOneOf, crdmarkers.ExactlyOneOf, crdmarkers.AtLeastOneOf,
		crdmarkers.MinProperties, crdmarkers.MaxProperties, crdmarkers.StructType:
		return true
	}
	return false
}

// markerSet is the markers of one declaration or package, in source order.
type markerSet struct {
	list    []marker
	patches []patches.Patch
}

func (s *markerSet) has(names ...string) bool {
	return slices.ContainsFunc(s.list, func(m marker) bool { return slices.Contains(names, m.name) })
}

func (s *markerSet) find(name string) (marker, bool) {
	if i := slices.IndexFunc(s.list, func(m marker) bool { return m.name == name }); i >= 0 {
		return s.list[i], true
	}
	return marker{}, false
}

// complain reports a faulty marker, unless it is in a dependency.
func (p *program) complain(pkg *goPackage, pos token.Pos, format string, args ...any) {
	if pkg.own {
		p.report(diag.Errorf(p.position(pos), "marker-invalid", format, args...))
	}
}

func (p *program) markersOf(d *declaration) *markerSet {
	if d.markers == nil {
		d.markers = &markerSet{}
		for _, group := range []*ast.CommentGroup{d.above, d.doc} {
			if group != nil {
				p.parseMarkers(d.markers, d.pkg, group, d.target())
			}
		}
		if d.spec != nil {
			d.markers.list = slices.DeleteFunc(d.markers.list, func(m marker) bool {
				return m.name == crdmarkers.K8sEnumTag
			})
			if comment := d.enumMarker(); comment != nil {
				d.markers.list = append(d.markers.list,
					marker{markerText(comment)[1:], constantsOf{p, d}, comment.Pos()})
			}
		}
	}
	return d.markers
}

// packageMarkers returns the package's own markers, which may be in any comment between declarations.
func (p *program) packageMarkers(pkg *goPackage) *markerSet {
	set := &markerSet{}
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			if pkg.describesPackage(file, group) {
				p.parseMarkers(set, pkg, group, markers.DescribesPackage)
			}
		}
	}
	return set
}

func (pkg *goPackage) describesPackage(file *ast.File, group *ast.CommentGroup) bool {
	if owner := pkg.indexed().owners[group]; owner != nil {
		return owner.spec != nil && owner.above == group
	}
	return !slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool {
		return decl.Pos() < group.Pos() && group.Pos() < decl.End()
	})
}

func (p *program) parseMarkers(into *markerSet, pkg *goPackage, group *ast.CommentGroup, target markers.TargetType) {
	for _, comment := range group.List {
		text := markerText(comment)
		if text == "" {
			continue
		}
		var err error
		if strings.HasPrefix(text, patchPrefix) && target != markers.DescribesPackage {
			err = into.addPatch(text, p.position(comment.Pos()))
		} else if definition := registry().Lookup(text, target); definition != nil {
			var value any
			value, err = parseMarker(definition, text)
			if err == nil {
				into.list = append(into.list, marker{definition.Name, value, comment.Pos()})
			}
		}
		if err != nil {
			p.complain(pkg, comment.Pos(), "cannot read %s: %v", text, err)
		}
	}
}

// parseMarker turns the parser's panics, on values such as a list of mixed types, into errors.
func parseMarker(definition *markers.Definition, text string) (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return definition.Parse(text)
}
