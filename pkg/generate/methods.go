package generate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads the bodies of JSON methods for the few patterns whose result is certain. Anything else is left open.

var jsonPackage = regexp.MustCompile(`(?i)json`)

// results returns the first result of each return statement, without those that only pass on an error or write an
// empty literal such as null.
func results(decl *ast.FuncDecl) []ast.Expr {
	var found []ast.Expr
	ast.Inspect(decl.Body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.ReturnStmt:
			if len(node.Results) == 0 {
				found = append(found, &ast.BadExpr{})
			} else if result := ast.Unparen(node.Results[0]); !isEmptyResult(result) {
				found = append(found, result)
			}
		}
		return true
	})
	return found
}

func isEmptyResult(expr ast.Expr) bool {
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 1 && types.ExprString(call.Fun) == "[]byte" {
		text, _ := stringLiteral(call.Args[0])
		return text == "null" || text == "[]" || text == "{}"
	}
	return types.ExprString(expr) == "nil"
}

func stringLiteral(expr ast.Expr) (string, bool) {
	if literal, ok := expr.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, err := strconv.Unquote(literal.Value)
		return text, err == nil
	}
	return "", false
}

// jsonCall returns the arguments of a call such as json.Marshal(v), or nil.
func jsonCall(expr ast.Node, function string, arguments int) []ast.Expr {
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == arguments {
		if selector, ok := call.Fun.(*ast.SelectorExpr); ok && selector.Sel.Name == function && jsonPackage.MatchString(types.ExprString(selector.X)) {
			return call.Args
		}
	}
	return nil
}

// operand strips parentheses, & and *.
func operand(expr ast.Expr) ast.Expr {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		return operand(expr.X)
	case *ast.StarExpr:
		return operand(expr.X)
	default:
		return expr
	}
}

func receiverName(decl *ast.FuncDecl) string {
	if names := decl.Recv.List[0].Names; len(names) > 0 {
		return names[0].Name
	}
	return ""
}

// writtenField returns the field of t that a MarshalJSON writes in t's place. raw says that the method returns the
// field's bytes as they are.
func writtenField(decl *ast.FuncDecl, t types.Type) (field *types.Var, raw bool) {
	structType, ok := t.Underlying().(*types.Struct)
	if decl == nil || !ok {
		return nil, false
	}
	for _, result := range results(decl) {
		written, asBytes := result, true
		if args := jsonCall(result, "Marshal", 1); args != nil {
			written, asBytes = operand(args[0]), false
		} else if call, ok := result.(*ast.CallExpr); ok && len(call.Args) == 0 {
			if selector, ok := call.Fun.(*ast.SelectorExpr); ok && selector.Sel.Name == "MarshalJSON" {
				written, asBytes = selector.X, false
			}
		}
		var match *types.Var
		for candidate := range structType.Fields() {
			if types.ExprString(written) == receiverName(decl)+"."+candidate.Name() {
				match = candidate
			}
		}
		if match == nil || field != nil && (match != field || asBytes != raw) {
			return nil, false
		}
		field, raw = match, asBytes
	}
	return field, raw
}

// twins returns the local types that are defined as the receiver's type, the usual way to shed its methods.
func twins(decl *ast.FuncDecl) []string {
	var names []string
	ast.Inspect(decl.Body, func(node ast.Node) bool {
		if spec, ok := node.(*ast.TypeSpec); ok && baseIdent(spec.Type).Name == baseIdent(decl.Recv.List[0].Type).Name {
			names = append(names, spec.Name.Name)
		}
		return true
	})
	return names
}

// typeOfValue returns the name of the type that a value is converted to, made as or declared with, or "".
func typeOfValue(decl *ast.FuncDecl, expr ast.Expr, hops int) string {
	switch expr := operand(expr).(type) {
	case *ast.CompositeLit:
		return baseIdent(expr.Type).Name
	case *ast.CallExpr:
		if len(expr.Args) == 1 && types.ExprString(expr.Fun) == "new" {
			return baseIdent(expr.Args[0]).Name
		}
		return baseIdent(expr.Fun).Name
	case *ast.Ident:
		name := ""
		ast.Inspect(decl.Body, func(node ast.Node) bool {
			if spec, ok := node.(*ast.ValueSpec); ok && spec.Names[0].Name == expr.Name {
				name = baseIdent(spec.Type).Name
			}
			if assign, ok := node.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && hops > 0 && types.ExprString(assign.Lhs[0]) == expr.Name {
				name = typeOfValue(decl, assign.Rhs[0], hops-1)
			}
			return true
		})
		return name
	}
	return ""
}

// writesItself reports whether a MarshalJSON only ever marshals a twin of its receiver, or a struct literal whose
// fields are all among the receiver's. receiver is the receiver's declaration.
func writesItself(decl *ast.FuncDecl, receiver *declaration) bool {
	return decl != nil && len(results(decl)) > 0 && !slices.ContainsFunc(results(decl), func(result ast.Expr) bool {
		args := jsonCall(result, "Marshal", 1)
		if args == nil {
			return true
		}
		if literal, ok := operand(args[0]).(*ast.CompositeLit); ok && receiver != nil && fieldSignatures(literal.Type) != nil {
			own := fieldSignatures(receiver.spec.Type)
			return slices.ContainsFunc(fieldSignatures(literal.Type), func(signature string) bool { return !slices.Contains(own, signature) })
		}
		return !slices.Contains(twins(decl), typeOfValue(decl, args[0], 2))
	})
}

// fieldSignatures returns all that decides the JSON of each field of a struct type, but for when it is left out.
func fieldSignatures(expr ast.Expr) []string {
	var signatures []string
	if structType, ok := expr.(*ast.StructType); ok {
		for _, field := range structType.Fields.List {
			tag := strings.NewReplacer(",omitempty", "", ",omitzero", "").Replace(tagOf(field).Get("json"))
			signatures = append(signatures, fmt.Sprint(field.Names, types.ExprString(field.Type), " ", tag))
		}
	}
	return signatures
}

// readsItself reports whether an UnmarshalJSON does nothing with its input but decode it into a twin of its receiver,
// or into the receiver's basic type. Such a method sets defaults or checks values, and accepts no other shape.
func readsItself(decl *ast.FuncDecl, basic *types.Basic) bool {
	if decl == nil || len(decl.Type.Params.List) != 1 || len(decl.Type.Params.List[0].Names) != 1 {
		return false
	}
	input, sameShape := decl.Type.Params.List[0].Names[0].Name, twins(decl)
	if basic != nil {
		sameShape = append(sameShape, basic.Name())
	}
	uses, decodes := 0, 0
	ast.Inspect(decl.Body, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok && ident.Name == input {
			uses++
		}
		if args := jsonCall(node, "Unmarshal", 2); args != nil && types.ExprString(args[0]) == input && slices.Contains(sameShape, typeOfValue(decl, args[1], 2)) {
			decodes++
		}
		return true
	})
	return uses == 1 && decodes == 1
}

// returnedStrings reads a method whose one statement returns nil, a string literal or a list of them.
func returnedStrings(decl *ast.FuncDecl) (values []string, ok bool) {
	if decl == nil || len(decl.Body.List) != 1 {
		return nil, false
	}
	literals := results(decl)
	if len(literals) == 1 {
		if list, ok := literals[0].(*ast.CompositeLit); ok {
			literals = list.Elts
		}
	}
	for _, literal := range literals {
		value, ok := stringLiteral(literal)
		if !ok {
			return nil, false
		}
		values = append(values, value)
	}
	return values, true
}
