package gotypes

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// formatters write one JSON type, whatever their arguments.
var formatters = map[string]types.BasicKind{
	"strconv.Quote": types.String, "strconv.AppendQuote": types.String,
	"strconv.Itoa": types.Int, "strconv.FormatInt": types.Int, "strconv.FormatUint": types.Int,
	"strconv.AppendInt":   types.Int,
	"strconv.FormatFloat": types.Float64, "strconv.FormatBool": types.Bool,
	"encoding/json/jsontext.String": types.String, "encoding/json/jsontext.Int": types.Int,
	"encoding/json/jsontext.Uint": types.Int, "encoding/json/jsontext.Float": types.Float64,
	"encoding/json/jsontext.Bool": types.Bool,
}

// writtenBy returns what a MarshalJSON or MarshalJSONTo of t encodes.
func (p *program) writtenBy(m *method, t types.Type) forms {
	b := p.bodyOf(m, t)
	switch {
	case b == nil:
		return forms{unknown: true}
	case m.Name() == "MarshalJSONTo":
		b.followEncoder()
	default:
		b.followResults()
	}
	return *b.forms
}

func (b *body) followEncoder() {
	encoder := b.parameter(0)
	for node := range ast.Preorder(b.decl.Body) {
		call, ok := node.(*ast.CallExpr)
		if !ok {
			continue
		}
		selector, isMethod := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		switch {
		case len(call.Args) >= 2 && b.variable(call.Args[0]) == encoder &&
			jsonFunction(b.callee(call)) == "MarshalEncode":
			b.add(b.formOf(call.Args[1]))
		case isMethod && b.variable(selector.X) == encoder && len(call.Args) == 1:
			b.output(call.Args[0])
		case len(call.Args) > 0 && b.variable(call.Args[0]) == encoder:
			b.unknown = true
		}
	}
	b.unknown = b.unknown || len(b.forms.list) == 0
}

func (b *body) followResults() {
	ast.Inspect(b.decl.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			if len(node.Results) == 0 {
				b.unknown = true
			} else {
				b.output(node.Results[0])
			}
		}
		return true
	})
}

// output adds the form of an expression whose value is JSON.
func (b *body) output(expr ast.Expr) {
	if text, ok := b.constantText(expr); ok {
		b.addLiteral(text)
		return
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CallExpr:
		b.outputOfCall(expr)
	case *ast.Ident:
		if !b.Types[expr].IsNil() {
			b.outputOfVariable(b.Uses[expr])
		}
	case *ast.SelectorExpr:
		if b.receiverField(expr) != nil {
			b.raw = true
		} else if types.ExprString(expr) != "jsontext.Null" {
			b.unknown = true
		}
	case *ast.BinaryExpr:
		first := ast.Expr(expr)
		for sum, ok := expr, true; ok && sum.Op == token.ADD; sum, ok = first.(*ast.BinaryExpr) {
			first = sum.X
		}
		b.outputStartingWith(first)
	default:
		b.unknown = true
	}
}

func (b *body) outputOfCall(call *ast.CallExpr) {
	function := b.callee(call)
	selector, isMethod := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	formatted, formats := formatters[function]
	switch {
	case b.isConversion(call):
		b.output(call.Args[0])
	case strings.HasPrefix(jsonFunction(function), "Marshal") && len(call.Args) > 0:
		b.add(b.formOf(call.Args[0]))
	case function == "MarshalJSON" && isMethod:
		b.add(b.formOf(selector.X))
	case formats:
		b.addBasic(formatted)
	case function == "fmt.Sprintf" && len(call.Args) > 0:
		b.outputStartingWith(call.Args[0])
	case function == "fmt.Appendf" && len(call.Args) > 1:
		b.outputStartingWith(call.Args[1])
	default:
		if helper := b.helper(call); helper != nil {
			helper.followResults()
		} else {
			b.unknown = true
		}
	}
}

// outputStartingWith takes a format, or the first part of a text.
func (b *body) outputStartingWith(start ast.Expr) {
	text, _ := b.constantText(start)
	switch {
	case strings.HasPrefix(text, `"`), text == "%q":
		b.addBasic(types.String)
	case text == "%d":
		b.addBasic(types.Int)
	default:
		b.unknown = true
	}
}

// outputOfVariable follows a variable to the calls whose results it is given.
func (b *body) outputOfVariable(variable types.Object) {
	if b.receiverItself(variable) {
		b.raw = true
		return
	}
	assigned := false
	for node := range ast.Preorder(b.decl.Body) {
		assignment, ok := node.(*ast.AssignStmt)
		if !ok || variable == nil || b.variable(assignment.Lhs[0]) != variable {
			continue
		}
		assigned = true
		call, isCall := assignment.Rhs[0].(*ast.CallExpr)
		if isCall && !b.isConversion(call) {
			b.outputOfCall(call)
		} else {
			b.unknown = true
		}
	}
	b.unknown = b.unknown || !assigned
}

func (b *body) receiverItself(variable types.Object) bool {
	return variable != nil && types.Identical(pointee(variable.Type()), b.receiver)
}
