package diff

import (
	"regexp"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/parser"
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/crdpatch/crdpatch/internal/rules"
)

// condition is the logical shape of a CEL expression.
type condition struct {
	// tree is nil if the expression does not parse. Macros such as has stay plain calls.
	tree ast.Expr
	// clauses must all hold, and each does if one of its alternatives does. These are in a normal spelling.
	clauses     [][]string
	usesOldSelf bool
}

func (d *differ) condition(expression string) *condition {
	if d.conditions[expression] == nil {
		d.conditions[expression] = parseCondition(expression)
	}
	return d.conditions[expression]
}

func parseCondition(expression string) *condition {
	opaque := &condition{clauses: [][]string{{expression}}, usesOldSelf: strings.Contains(expression, "oldSelf")}
	parsed := rules.Parse(expression)
	if parsed == nil {
		return opaque
	}
	c := &condition{tree: parsed.Expr()}
	ast.PreOrderVisit(c.tree, ast.NewExprVisitor(func(e ast.Expr) {
		c.usesOldSelf = c.usesOldSelf || e.AsIdent() == "oldSelf"
	}))
	for _, conjunct := range operands(c.tree, operators.LogicalAnd) {
		var clause []string
		for _, alternative := range operands(conjunct, operators.LogicalOr) {
			spelling, err := parser.Unparse(alternative, parsed.SourceInfo())
			if err != nil {
				return opaque
			}
			clause = append(clause, spelling)
		}
		c.clauses = append(c.clauses, clause)
	}
	return c
}

// operands flattens a chain of one operator.
func operands(e ast.Expr, operator string) []ast.Expr {
	if e.Kind() != ast.CallKind || e.AsCall().FunctionName() != operator {
		return []ast.Expr{e}
	}
	var all []ast.Expr
	for _, arg := range e.AsCall().Args() {
		all = append(all, operands(arg, operator)...)
	}
	return all
}

// truth is ordered so that && is the minimum, || the maximum and ! the negative.
type truth int8

const (
	no truth = iota - 1
	maybe
	yes
)

// decide evaluates as much of an expression as follows from some fields of self being absent.
func decide(e ast.Expr, absent func(field string) bool) truth {
	if e.Kind() == ast.LiteralKind {
		if value, ok := e.AsLiteral().Value().(bool); ok {
			return map[bool]truth{true: yes, false: no}[value]
		}
	}
	if e.Kind() != ast.CallKind || e.AsCall().IsMemberFunction() {
		return maybe
	}
	args := e.AsCall().Args()
	switch name := e.AsCall().FunctionName(); {
	case name == operators.LogicalAnd:
		return min(decide(args[0], absent), decide(args[1], absent))
	case name == operators.LogicalOr:
		return max(decide(args[0], absent), decide(args[1], absent))
	case name == operators.LogicalNot:
		return -decide(args[0], absent)
	case name == operators.Conditional:
		if branch := map[truth]ast.Expr{yes: args[1], no: args[2]}[decide(args[0], absent)]; branch != nil {
			return decide(branch, absent)
		}
	case name == "has" && len(args) == 1 && args[0].Kind() == ast.SelectKind &&
		args[0].AsSelect().Operand().AsIdent() == "self":
		if field, ok := apiservercel.Unescape(args[0].AsSelect().FieldName()); ok && absent(field) {
			return no
		}
	}
	return maybe
}

var literal = regexp.MustCompile(`'[^'\\]*'|"[^"\\]*"|-?\b\d+\b`)

// literals returns the strings in a check, and the integers at and beside its own: the values most likely to tip it.
func literals(source string) []any {
	var values []any
	for _, written := range literal.FindAllString(source, 8) {
		if n, err := strconv.ParseInt(written, 10, 64); err == nil {
			values = append(values, n, n-1, n+1)
		} else {
			values = append(values, strings.Trim(written, `'"`))
		}
	}
	return values
}
