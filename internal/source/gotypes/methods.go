package gotypes

import (
	"encoding/json"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// analysedMethods are those whose bodies tell a type's JSON.
var analysedMethods = []string{"MarshalJSON", "MarshalJSONTo", "UnmarshalJSON"}

// jsonLibraries follow the struct tags as encoding/json does. A Marshal from anywhere else tells nothing.
var jsonLibraries = []string{
	"encoding/json", "encoding/json/v2", "k8s.io/apimachinery/pkg/util/json", "sigs.k8s.io/json",
	"github.com/json-iterator/go", "github.com/goccy/go-json", "github.com/go-json-experiment/json",
}

// isKnownByName reports whether a function's package need not be loaded to tell what a call of it does.
func isKnownByName(function string) bool {
	name := jsonFunction(function)
	return strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal") || function == "fmt.Errorf" ||
		function == "errors.New"
}

// jsonFunction returns Marshal for encoding/json.Marshal, and "" for a function that is not of a JSON library.
func jsonFunction(function string) string {
	path, name, _ := strings.CutLast(function, ".")
	if slices.Contains(jsonLibraries, path) {
		return name
	}
	return ""
}

func makesError(function string) bool {
	path, _, _ := strings.CutLast(function, ".")
	return function == "fmt.Errorf" || path == "errors" || strings.HasSuffix(path, "/errors")
}

// method is a method of a type or of a pointer to it.
type method struct {
	*types.Func
	// through is the embedded field that the method is promoted from, or nil.
	through *types.Var
	// needsPointer says that a value that is not addressable lacks the method.
	needsPointer bool
}

// lookupMethod returns the first of the methods that t has, or nil.
func lookupMethod(t types.Type, names ...string) *method {
	for _, name := range names {
		object, path, _ := types.LookupFieldOrMethod(t, true, nil, name)
		function, ok := object.(*types.Func)
		if !ok || types.IsInterface(t) {
			continue
		}
		onValue, _, _ := types.LookupFieldOrMethod(t, false, nil, name)
		m := &method{Func: function, needsPointer: onValue == nil}
		if structType, ok := pointee(t).Underlying().(*types.Struct); ok && len(path) > 1 {
			m.through = structType.Field(path[0])
		}
		return m
	}
	return nil
}

// marshalerOf returns the method with which encoding/json writes t, or nil.
func marshalerOf(t types.Type) *method {
	return lookupMethod(t, "MarshalJSONTo", "MarshalJSON", "AppendText", "MarshalText")
}

// unmarshalerOf returns the method with which Kubernetes' clients read t, or nil. They do not know UnmarshalJSONFrom.
func unmarshalerOf(t types.Type) *method { return lookupMethod(t, "UnmarshalJSON", "UnmarshalText") }

func (m *method) isText() bool { return strings.HasSuffix(m.Name(), "Text") }

// hasPointerMarshaler reports whether t is written differently where it is not addressable.
func hasPointerMarshaler(t types.Type) bool {
	m := marshalerOf(t)
	return m != nil && m.needsPointer
}

func (p *program) syntaxOf(function *types.Func) *ast.FuncDecl {
	pkg := p.byTypes[function.Pkg()]
	if pkg == nil {
		return nil
	}
	for _, candidate := range pkg.functions[function.Name()] {
		if candidate.decl.Name.Pos() == function.Pos() && candidate.decl.Body != nil {
			return candidate.decl
		}
	}
	return nil
}

// form is a Go value that a JSON method hands to a JSON library.
type form struct {
	goType types.Type
	// own says that goType is a twin: the receiver's type without its methods.
	own bool
	// field is the receiver's field that holds the value, or nil.
	field *types.Var
}

// forms is all that a method reads, or all that it writes.
type forms struct {
	list []form
	// raw says that the method keeps its input as it is, or returns what was kept.
	raw bool
	// unknown says that there may be more.
	unknown bool
	// deferred holds, by Go name, the type that a field is decoded into after it was first read as raw JSON.
	deferred map[string]types.Type
}

// body is a function under analysis.
type body struct {
	*program
	*forms
	*types.Info
	decl *ast.FuncDecl
	// receiver is the type of the JSON method as declared, and instance that type with its type arguments.
	receiver, instance types.Type
	// arguments holds what the caller passed for each parameter of a helper.
	arguments map[types.Object]form
	callers   int
}

// bodyOf returns nil for a method whose body was not type-checked.
func (p *program) bodyOf(m *method, instance types.Type) *body {
	receiver := pointee(m.Origin().Signature().Recv().Type())
	outside := &body{program: p, forms: &forms{}, receiver: receiver, instance: instance}
	return outside.enter(m.Func, nil)
}

const deepestHelper = 4

// enter returns the body of a function that b calls, or nil.
func (b *body) enter(function *types.Func, arguments []ast.Expr) *body {
	decl := b.syntaxOf(function)
	pkg := b.byTypes[function.Pkg()]
	isChecked := func(f topLevel[*ast.FuncDecl]) bool { return f.decl == decl }
	if decl == nil || b.callers > deepestHelper || !slices.ContainsFunc(pkg.bodies, isChecked) {
		return nil
	}
	inner := &body{
		program: b.program, forms: b.forms, Info: pkg.TypesInfo, decl: decl, receiver: b.receiver, instance: b.instance,
		arguments: map[types.Object]form{}, callers: b.callers + 1,
	}
	for i, argument := range arguments {
		if parameter := inner.parameter(i); parameter != nil && types.IsInterface(pointee(parameter.Type())) {
			inner.arguments[parameter] = b.formOf(argument)
		}
	}
	return inner
}

func (b *body) parameter(i int) *types.Var {
	function, ok := b.Defs[b.decl.Name].(*types.Func)
	if !ok || i < 0 || i >= function.Signature().Params().Len() {
		return nil
	}
	return function.Signature().Params().At(i)
}

// callee returns the import path and name of the function that is called, whatever the file calls the package. For a
// method or a function of the same package, it returns the name alone.
func (b *body) callee(call *ast.CallExpr) string {
	name := baseIdent(call.Fun)
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		qualifier, _ := selector.X.(*ast.Ident)
		if imported, ok := b.Uses[qualifier].(*types.PkgName); ok {
			return imported.Imported().Path() + "." + name.Name
		}
	}
	return name.Name
}

// helper returns the body of a called function of the same package, or nil.
func (b *body) helper(call *ast.CallExpr) *body {
	function, ok := b.Uses[baseIdent(call.Fun)].(*types.Func)
	if !ok {
		return nil
	}
	return b.enter(function, call.Args)
}

func (b *body) isConversion(call *ast.CallExpr) bool {
	return len(call.Args) == 1 && b.Types[call.Fun].IsType()
}

// operand strips parentheses, & and *.
func operand(expr ast.Expr) ast.Expr {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		return operand(expr.X)
	case *ast.UnaryExpr:
		if expr.Op == token.AND {
			return operand(expr.X)
		}
	}
	return ast.Unparen(expr)
}

// variable returns the variable that an expression is, or points to, or nil.
func (b *body) variable(expr ast.Expr) types.Object {
	name, _ := operand(expr).(*ast.Ident)
	return b.ObjectOf(name)
}

// formOf returns a form without a type if the value's is unknown.
func (b *body) formOf(value ast.Expr) form {
	if passed, ok := b.arguments[b.variable(value)]; ok {
		return passed
	}
	if field := b.receiverField(value); field != nil {
		return form{goType: field.Type(), field: field}
	}
	t := b.TypeOf(value)
	if isInvalid(t) {
		return form{}
	}
	for range 2 {
		t = pointee(types.Default(t))
	}
	isTwin := types.Identical(t.Underlying(), b.receiver.Underlying()) && marshalerOf(t) == nil &&
		unmarshalerOf(t) == nil
	if isTwin || types.Identical(t, b.receiver) {
		return form{goType: b.instance, own: true}
	}
	if !isConcrete(t) {
		return form{}
	}
	return form{goType: t}
}

func (b *body) receiverField(value ast.Expr) *types.Var {
	selector, isSelector := operand(value).(*ast.SelectorExpr)
	structType, isStruct := b.instance.Underlying().(*types.Struct)
	if !isSelector || !isStruct || isInvalid(b.TypeOf(selector.X)) {
		return nil
	}
	if !types.Identical(pointee(b.TypeOf(selector.X)).Underlying(), b.receiver.Underlying()) {
		return nil
	}
	for field := range structType.Fields() {
		if field.Name() == selector.Sel.Name && isConcrete(field.Type()) {
			return field
		}
	}
	return nil
}

// isConcrete reports whether a type, as it is spelt, has a schema.
func isConcrete(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Map:
		return isConcrete(t.Key()) && isConcrete(t.Elem())
	case *types.Chan, *types.Signature, *types.TypeParam, *types.Tuple:
		return false
	case interface{ Elem() types.Type }:
		return isConcrete(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			return !isConcrete(field.Type())
		})
	case *types.Named:
		if slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(arg types.Type) bool {
			return !isConcrete(arg)
		}) {
			return false
		}
	}
	methods, isInterface := t.Underlying().(*types.Interface)
	return !isInvalid(t) && (!isInterface || methods.Empty())
}

func (f *forms) add(value form) {
	if value.goType == nil {
		f.unknown = true
	} else {
		f.list = append(f.list, value)
	}
}

func (f *forms) addBasic(kind types.BasicKind) { f.add(form{goType: types.Typ[kind]}) }

// addLiteral adds the form of a constant text of JSON. Null and empty collections go with every form.
func (f *forms) addLiteral(text string) {
	if text == "" || text == "null" || text == "[]" || text == "{}" {
		return
	}
	kinds := map[string]types.BasicKind{
		schema.String: types.String, schema.Integer: types.Int, schema.Number: types.Float64,
		schema.Boolean: types.Bool,
	}
	kind, isScalar := kinds[jsonTypeOf([]byte(text))]
	if isScalar && json.Valid([]byte(text)) {
		f.addBasic(kind)
	} else {
		f.unknown = true
	}
}

// constantText returns the value of a constant string, also one that is converted to bytes.
func (b *body) constantText(expr ast.Expr) (string, bool) {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok && b.isConversion(call) {
		return b.constantText(call.Args[0])
	}
	value := b.Types[expr].Value
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}
