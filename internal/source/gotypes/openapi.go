package gotypes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// openAPIShape returns what a type says of itself through the methods that kube-openapi asks for, or nil.
func (b *builder) openAPIShape(t types.Type) *schema.Node {
	jsonTypes, ok := b.returnedStrings(t, "OpenAPISchemaType")
	if !ok {
		return nil
	}
	formats, _ := b.returnedStrings(t, "OpenAPISchemaFormat")
	if choices, ok := b.returnedStrings(t, "OpenAPIV3OneOfTypes"); ok {
		jsonTypes = choices
		formats = nil
	}
	slices.Sort(jsonTypes)
	switch {
	case slices.Equal(formats, []string{intOrStringType}),
		slices.Equal(jsonTypes, []string{schema.Integer, schema.String}):
		return wire(intOrString())
	case len(jsonTypes) != 1:
		return shapeOf(anyType)
	case jsonTypes[0] == schema.Object || jsonTypes[0] == schema.Array:
		return nil // The JSON methods may tell more.
	case len(formats) == 1:
		return shapeOf(jsonTypes[0]).With(func(p *schema.Props) { p.Format = formats[0] })
	}
	return shapeOf(jsonTypes[0])
}

// returnedStrings reads a method of t itself whose one statement returns nil, a string literal or a list of them.
func (b *builder) returnedStrings(t types.Type, name string) (values []string, ok bool) {
	m := lookupMethod(t, name)
	if m == nil || m.through != nil {
		return nil, false
	}
	decl := b.syntaxOf(m.Func)
	if decl == nil || len(decl.Body.List) != 1 {
		return nil, false
	}
	statement, ok := decl.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(statement.Results) != 1 {
		return nil, false
	}
	literals := statement.Results
	if list, ok := literals[0].(*ast.CompositeLit); ok {
		literals = list.Elts
	} else if types.ExprString(literals[0]) == "nil" {
		return nil, true
	}
	for _, expr := range literals {
		literal, ok := expr.(*ast.BasicLit)
		if !ok || literal.Kind != token.STRING {
			return nil, false
		}
		value, _ := strconv.Unquote(literal.Value)
		values = append(values, value)
	}
	return values, true
}
