package gotypes

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// What functions do with the input of an UnmarshalJSON.
var (
	passInputOn = []string{
		"append", "bytes.Clone", "slices.Clone", "bytes.TrimSpace", "strings.TrimSpace",
		"bytes.NewReader", "bytes.NewBuffer", "strings.NewReader",
	}
	onlyLookAtInput = []string{
		"len", "bytes.HasPrefix", "bytes.HasSuffix", "bytes.Contains", "strings.HasPrefix", "strings.HasSuffix",
		"strings.Contains", "encoding/json.Valid", "fmt.Sprintf", "fmt.Sprint",
	}
	parseInput = map[string]types.BasicKind{
		"strconv.Unquote": types.String, "strings.Trim": types.String, "bytes.Trim": types.String,
		"strconv.Atoi": types.Int, "strconv.ParseInt": types.Int, "strconv.ParseUint": types.Int,
		"strconv.ParseFloat": types.Float64, "strconv.ParseBool": types.Bool,
	}
)

// readBy returns what an UnmarshalJSON of t decodes its input into.
func (p *program) readBy(m *method, t types.Type) forms {
	b := p.bodyOf(m, t)
	if b == nil {
		return forms{unknown: true}
	}
	b.followInput(b.parameter(0))
	b.deferred = map[string]types.Type{}
	for _, f := range b.forms.list {
		if wrapper, ok := f.goType.Underlying().(*types.Struct); ok && !f.own {
			b.followRawFields(wrapper)
		}
	}
	return *b.forms
}

// followRawFields finds what becomes of the fields that a method's struct holds as raw JSON.
func (b *body) followRawFields(wrapper *types.Struct) {
	for field := range wrapper.Fields() {
		bytes, ok := pointee(field.Type()).Underlying().(*types.Slice)
		if !ok || !isByte(bytes.Elem()) {
			continue
		}
		later := *b
		later.forms = &forms{}
		later.followInput(field)
		if !later.unknown && !later.raw && areSame(later.forms.list) {
			b.deferred[field.Name()] = later.forms.list[0].goType
		}
	}
}

// followInput looks at every use of a variable that holds the input.
func (b *body) followInput(input *types.Var) {
	if input == nil {
		b.unknown = true
		return
	}
	holders := map[types.Object]bool{input: true}
	ast.PreorderStack(b.decl.Body, nil, func(node ast.Node, parents []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && holders[b.Uses[name]] {
			b.useOfInput(name, parents, holders)
		}
		return true
	})
}

func (b *body) useOfInput(input ast.Expr, parents []ast.Node, holders map[types.Object]bool) {
	above := parents[:len(parents)-1]
	switch parent := parents[len(parents)-1].(type) {
	case *ast.ParenExpr:
		b.useOfInput(parent, above, holders)
	case *ast.IndexExpr:
		// A look at one byte chooses between the other uses.
	case *ast.SliceExpr:
		if parent.Low != nil && parent.High != nil {
			b.addBasic(types.String) // The quotes are cut off.
		} else {
			b.useOfInput(parent, above, holders)
		}
	case *ast.BinaryExpr:
		b.comparedWith(input, parent.X, parent.Y)
	case *ast.StarExpr:
		b.useOfInput(parent, above, holders)
	case *ast.SelectorExpr:
		if parent.Sel == input {
			b.useOfInput(parent, above, holders)
		} else {
			b.methodOfDecoder(parent, above[len(above)-1])
		}
	case *ast.CallExpr:
		if b.passesInputOn(parent) {
			b.useOfInput(parent, above, holders)
		} else {
			b.callWithInput(parent, input)
		}
	case *ast.AssignStmt:
		if !slices.Contains(parent.Lhs, input) {
			b.assignedTo(parent.Lhs[slices.Index(parent.Rhs, input)], holders)
		}
	case *ast.ValueSpec:
		b.assignedTo(parent.Names[slices.Index(parent.Values, input)], holders)
	case *ast.KeyValueExpr, *ast.CompositeLit:
		b.raw = true
	default:
		b.unknown = true
	}
}

func (b *body) passesInputOn(call *ast.CallExpr) bool {
	function := b.callee(call)
	return b.isConversion(call) || slices.Contains(passInputOn, function) || jsonFunction(function) == "NewDecoder"
}

func (b *body) comparedWith(input ast.Expr, sides ...ast.Expr) {
	for _, side := range sides {
		text, isConstant := b.constantText(side)
		if isConstant {
			b.addLiteral(text)
		} else if side != input && !b.Types[side].IsNil() {
			b.unknown = true
		}
	}
}

func (b *body) assignedTo(target ast.Expr, holders map[types.Object]bool) {
	if name, ok := target.(*ast.Ident); ok {
		holders[b.ObjectOf(name)] = name.Name != "_"
	} else {
		b.raw = true
	}
}

func (b *body) methodOfDecoder(selector *ast.SelectorExpr, parent ast.Node) {
	call, isCall := parent.(*ast.CallExpr)
	switch name := selector.Sel.Name; {
	case isCall && name == "Decode" && len(call.Args) == 1:
		b.decodedInto(call.Args[0])
	case name != "DisallowUnknownFields" && name != "UseNumber" && name != "More":
		b.unknown = true
	}
}

func (b *body) callWithInput(call *ast.CallExpr, input ast.Expr) {
	function := b.callee(call)
	selector, isMethod := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	parsed, parses := parseInput[function]
	switch {
	case strings.HasPrefix(jsonFunction(function), "Unmarshal") && len(call.Args) >= 2:
		b.decodedInto(call.Args[1])
	case function == "UnmarshalJSON" && isMethod:
		b.decodedInto(selector.X)
	case function == "bytes.Equal":
		b.comparedWith(input, call.Args...)
	case function == "copy":
		b.raw = true
	case parses:
		b.addBasic(parsed)
	case makesError(function), slices.Contains(onlyLookAtInput, function):
	default:
		helper := b.helper(call)
		if helper == nil || helper.returnsBytes() {
			b.unknown = true
		} else {
			helper.followInput(helper.parameter(slices.Index(call.Args, input)))
		}
	}
}

// returnsBytes is true of a helper that may hand back the input in another form.
func (b *body) returnsBytes() bool {
	results := b.decl.Type.Results
	return results != nil && slices.ContainsFunc(results.List, func(result *ast.Field) bool {
		return types.ExprString(result.Type) == "[]byte"
	})
}

func (b *body) decodedInto(target ast.Expr) {
	decoded := b.formOf(target)
	variable := b.variable(target)
	if variable != nil && decoded.goType != nil && !decoded.own {
		switch decoded.goType.Underlying().(type) {
		case *types.Interface:
			if b.addSwitchCases(variable) {
				return
			}
		case *types.Map:
			if keys, ok := b.keysAskedFor(variable); ok {
				b.add(form{goType: keys})
				return
			}
		}
	}
	b.add(decoded)
}

// addSwitchCases adds the types that a switch on a decoded value tells apart, and reports whether there is one.
func (b *body) addSwitchCases(variable types.Object) bool {
	found := false
	for node := range ast.Preorder(b.decl.Body) {
		choice, ok := node.(*ast.TypeSwitchStmt)
		if !ok || len(b.usesIn(choice.Assign, variable)) == 0 {
			continue
		}
		found = true
		for _, clause := range choice.Body.List {
			for _, caseType := range clause.(*ast.CaseClause).List {
				if !b.Types[caseType].IsNil() {
					b.add(b.formOf(caseType))
				}
			}
		}
	}
	return found
}

// usesIn returns the parent of each use of a variable.
func (b *body) usesIn(syntax ast.Node, variable types.Object) []ast.Node {
	var uses []ast.Node
	ast.PreorderStack(syntax, nil, func(node ast.Node, parents []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && b.Uses[name] == variable {
			uses = append(uses, parents[len(parents)-1])
		}
		return true
	})
	return uses
}

// askedKeys stands for a map that a method decodes only to look some keys up.
type askedKeys struct {
	types.Type
	keys []string
}

func (b *body) keysAskedFor(variable types.Object) (*askedKeys, bool) {
	asked := &askedKeys{Type: variable.Type()}
	for _, use := range b.usesIn(b.decl.Body, variable) {
		switch use := use.(type) {
		case *ast.UnaryExpr:
			if use.Op != token.AND {
				return nil, false
			}
		case *ast.IndexExpr:
			key, isConstant := b.constantText(use.Index)
			if !isConstant {
				return nil, false
			}
			asked.keys = append(asked.keys, key)
		default:
			return nil, false
		}
	}
	return asked, len(asked.keys) > 0
}
