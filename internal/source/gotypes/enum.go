package gotypes

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/constant"
	"go/types"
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
