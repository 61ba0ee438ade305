package gotypes

import (
	"cmp"
	"encoding/json"
	"errors"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// enumMarker returns the comment that makes a type's constants its enum, or nil. In a dependency +enum does not count:
// Kubernetes' own types have it, and a CRD that listed their values would refuse those of the next release.
func (d *declaration) enumMarker() *ast.Comment {
	d.pkg.indexed()
	if comment := d.comment("+k8s:enum"); comment != nil || !d.pkg.own && !d.pkg.root {
		return comment
	}
	return d.comment("+enum")
}

// constantsOf is the marker behind +k8s:enum and +enum. Unlike controller-tools' own, it takes any constant expression.
type constantsOf struct {
	*program
	d *declaration
}

func (m constantsOf) ApplyToSchema(_ *crdmarkers.SchemaContext, props *schema.Props) error {
	pkg := m.d.pkg
	scope := pkg.Types.Scope()
	enumType := scope.Lookup(m.d.label).Type()
	basic, ok := enumType.Underlying().(*types.Basic)
	if !ok || basic.Info()&types.IsString == 0 {
		return errors.New("only the constants of a string type make an enum: list the values with +kubebuilder:validation:Enum")
	}
	var values []string
	for _, name := range scope.Names() {
		c, ok := scope.Lookup(name).(*types.Const)
		if !ok || !types.Identical(c.Type(), enumType) {
			continue
		}
		if c.Val().Kind() != constant.String {
			m.report(m.whyUnknown(pkg, pkg.constants[name].file, pkg.constants[name].decl))
			continue
		}
		values = append(values, constant.StringVal(c.Val()))
	}
	if len(values) == 0 {
		return errors.New("the package has no constant of this type")
	}
	slices.Sort(values)
	props.Enum = nil
	for _, value := range slices.Compact(values) {
		raw, _ := json.Marshal(value) // A string has an encoding.
		props.Enum = append(props.Enum, v1.JSON{Raw: raw})
	}
	return nil
}

// ApplyPriority lets an explicit list of values on the same type have the last word.
func (constantsOf) ApplyPriority() crdmarkers.ApplyPriority { return crdmarkers.ApplyPriorityFirst }

// valueDocs returns the comments of a type's constants, by the JSON of their values. d may be nil.
func (d *declaration) valueDocs() map[string]string {
	if d == nil || d.pkg.Types == nil {
		return nil
	}
	if d.pkg.valueDocs == nil {
		d.pkg.valueDocs = d.pkg.findValueDocs()
	}
	return d.pkg.valueDocs[d.label]
}

func (pkg *goPackage) findValueDocs() map[string]map[string]string {
	docs := map[string]map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(pkg.constants)) {
		c, _ := pkg.Types.Scope().Lookup(name).(*types.Const)
		if c == nil {
			continue
		}
		named, isNamed := types.Unalias(c.Type()).(*types.Named)
		if !isNamed || named.Obj().Pkg() != pkg.Types {
			continue
		}
		value, _ := json.Marshal(constant.Val(c.Val())) // One without JSON is in no enum.
		typeName := named.Obj().Name()
		if docs[typeName] == nil {
			docs[typeName] = map[string]string{}
		}
		docs[typeName][string(value)] = cmp.Or(docs[typeName][string(value)],
			constantDoc(pkg.constants[name].decl, c.Pos()))
	}
	return docs
}

func constantDoc(decl *ast.GenDecl, at token.Pos) string {
	for _, spec := range decl.Specs {
		if spec := spec.(*ast.ValueSpec); spec.Pos() <= at && at < spec.End() {
			doc := cmp.Or(spec.Doc, spec.Comment)
			if !decl.Lparen.IsValid() {
				doc = cmp.Or(decl.Doc, doc)
			}
			return (&declaration{doc: doc}).description()
		}
	}
	return ""
}
