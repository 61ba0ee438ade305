// Package rules analyses the CEL rules of a schema: what each one reads, and what the API server says that it costs.
package rules

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/parser"
	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Read is a value that a rule looks at.
type Read struct {
	// Path leads to the value from the node that has the rule.
	Path schema.Path
	// Whole says that the rule may depend on everything in the value. Otherwise it only tests its presence, steps
	// into it or, with Entries, depends on its size or its keys.
	Whole, Entries bool
}

var celParser = sync.OnceValues(func() (*parser.Parser, error) {
	return parser.NewParser(parser.EnableOptionalSyntax(true))
})

var parsed sync.Map

// Parse returns the syntax of an expression, which must not be changed, or nil if it does not parse. Macros such as has
// stay plain calls.
func Parse(expression string) *ast.AST {
	if tree, ok := parsed.Load(expression); ok {
		return tree.(*ast.AST)
	}
	p, err := celParser()
	if err != nil {
		return nil
	}
	tree, issues := p.Parse(common.NewTextSource(expression))
	if len(issues.GetErrors()) > 0 {
		return nil
	}
	parsed.Store(expression, tree)
	return tree
}

// Reads returns what a rule on n reads. It errs towards more: a value that goes anywhere it cannot follow is read
// whole.
func Reads(n *schema.Node, rule v1.ValidationRule) []Read {
	r := &reader{}
	self := &value{node: n}
	for _, expression := range []string{rule.Rule, rule.MessageExpression} {
		if expression == "" {
			continue
		}
		if tree := Parse(expression); tree == nil {
			r.whole(self)
		} else {
			r.whole(r.eval(tree.Expr(), scope{"self": self, "oldSelf": self}))
		}
	}
	if rule.FieldPath != "" {
		path, err := schema.ParsePath(strings.NewReplacer("['", `["`, "']", `"]`).Replace(rule.FieldPath))
		if err != nil {
			r.whole(self)
		}
		for _, step := range path {
			self = r.step(self, step)
		}
	}
	return r.reads
}

// value is a part of the resource. A nil value is anything else: a literal, or the result of a function.
type value struct {
	node *schema.Node
	path schema.Path
}

type scope map[string]*value

type reader struct{ reads []Read }

func (r *reader) whole(v *value) {
	if v != nil {
		r.reads = append(r.reads, Read{Path: v.path, Whole: true})
	}
}

func (r *reader) entries(v *value) {
	if v != nil {
		r.reads = append(r.reads, Read{Path: v.path, Entries: true})
	}
}

func (r *reader) step(v *value, name string) *value {
	if v == nil {
		return nil
	}
	if len(v.node.Fields) == 0 {
		name = schema.Each
	}
	child := v.node.Child(name)
	if child == nil {
		// Such as the kind of an embedded resource, which the server declares by itself.
		r.whole(v)
		return nil
	}
	r.reads = append(r.reads, Read{Path: v.path.Child(name)})
	return &value{child, v.path.Child(name)}
}

func (r *reader) field(v *value, escaped string) *value {
	if name, ok := apiservercel.Unescape(escaped); ok {
		return r.step(v, name)
	}
	return r.step(v, escaped)
}

func (r *reader) eval(e ast.Expr, vars scope) *value {
	var parts []ast.Expr
	switch e.Kind() {
	case ast.IdentKind:
		return vars[strings.TrimPrefix(e.AsIdent(), ".")]
	case ast.SelectKind:
		return r.field(r.eval(e.AsSelect().Operand(), vars), e.AsSelect().FieldName())
	case ast.CallKind:
		return r.call(e.AsCall(), vars)
	case ast.ListKind:
		parts = e.AsList().Elements()
	case ast.MapKind:
		for _, entry := range e.AsMap().Entries() {
			parts = append(parts, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
	case ast.StructKind:
		for _, entry := range e.AsStruct().Fields() {
			parts = append(parts, entry.AsStructField().Value())
		}
	default:
	}
	r.evalWhole(parts, vars)
	return nil
}

func (r *reader) evalWhole(parts []ast.Expr, vars scope) {
	for _, part := range parts {
		r.whole(r.eval(part, vars))
	}
}

func (r *reader) call(call ast.CallExpr, vars scope) *value {
	args := call.Args()
	if call.IsMemberFunction() {
		args = slices.Concat([]ast.Expr{call.Target()}, args)
	}
	if len(args) == 0 {
		return nil
	}
	first := r.eval(args[0], vars)
	rest := args[1:]
	switch name := call.FunctionName(); {
	case name == "has" || name == "hasValue":
		return nil
	case name == "size":
		r.entries(first)
		return nil
	case name == "value" || name == "orValue":
		r.evalWhole(rest, vars)
		return first
	case name == operators.OptSelect:
		field, _ := rest[0].AsLiteral().Value().(string)
		return r.field(first, field)
	case (name == operators.Index || name == operators.OptIndex) && first != nil && first.node.Elem != nil:
		r.evalWhole(rest, vars)
		return r.step(first, schema.Each)
	case name == operators.In:
		r.whole(first)
		if collection := r.eval(rest[0], vars); collection != nil &&
			(collection.node.Type == schema.Array || collection.node.Elem == nil) {
			r.whole(collection)
		} else {
			r.entries(collection)
		}
		return nil
	case first != nil && first.node.Elem != nil && len(rest) > 1 &&
		slices.Contains([]string{"all", "exists", "exists_one", "existsOne", "map", "filter"}, name):
		return r.loop(name, first, rest, vars)
	}
	r.whole(first)
	r.evalWhole(rest, vars)
	return nil
}

func (r *reader) loop(macro string, collection *value, args []ast.Expr, outer scope) *value {
	r.entries(collection)
	vars := maps.Clone(outer)
	// One variable is a list's item or a map's key. Of two, the second is the item or the value.
	vars[args[0].AsIdent()] = nil
	if len(args) == 3 && macro != "map" {
		args = args[1:]
		vars[args[0].AsIdent()] = r.step(collection, schema.Each)
	} else if collection.node.Type == schema.Array {
		vars[args[0].AsIdent()] = r.step(collection, schema.Each)
	}
	r.evalWhole(args[1:], vars)
	if macro == "filter" && collection.node.Type == schema.Array {
		return collection
	}
	return nil
}
