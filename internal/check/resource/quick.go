package resource

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	apiservervalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	openapivalidate "k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// quickCheck is the fast way to a yes on the values and rules of a new object. The server's validators take time for
// every field that a schema declares, at every value. Here they see one node at a time, a rule sees only the fields
// that it reads, and a value that needs only a JSON type is not shown to them. After a no, the caller asks the server's
// validators about the whole object.
type quickCheck struct {
	node   *schema.Node
	fields map[string]*quickCheck
	elem   *quickCheck
	// own is nil if the node asks only for a type and required fields, and rules if it has none.
	own   func(value any) bool
	rules func() *cel.Validator
}

// CompiledRules holds a func() *cel.Validator for each digest of some rules and what they read, as kinds repeat them.
type CompiledRules = sync.Map

const rulesKeyword = "x-kubernetes-validations"

// typeKeywords ask nothing more of a value than its type and its required fields, or are checked apart from the schema.
var typeKeywords = []string{
	"type", "required", "nullable", "default", rulesKeyword,
	"x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type",
	"x-kubernetes-preserve-unknown-fields",
}

// newQuickCheck takes a schema, and the function that takes the rules out of any part of it.
func newQuickCheck(
	root *schema.Node, withoutRules func(*schema.Node) *schema.Node, compiled *CompiledRules,
) *quickCheck {
	slicer := rules.NewSlicer()
	digestOf := schema.Digester()
	owns := map[*schema.Keywords]func(any) bool{}
	return schema.Memo(func(n *schema.Node, checkOf func(*schema.Node) *quickCheck) *quickCheck {
		if _, known := owns[n.Keywords]; !known {
			owns[n.Keywords] = ownValidator(n.Keywords)
		}
		q := &quickCheck{node: n, own: owns[n.Keywords]}
		if len(n.XValidations) > 0 {
			isResource := n == root || n.XEmbeddedResource
			slice := slicer.Slice(n, isResource).MapChildren(func(_ string, child *schema.Node) *schema.Node {
				return withoutRules(child)
			})
			compile, _ := compiled.LoadOrStore([2]any{digestOf(slice), isResource},
				sync.OnceValue(func() *cel.Validator {
					return compileRules(slice, isResource)
				}))
			q.rules = compile.(func() *cel.Validator)
		}
		if len(n.Fields) > 0 {
			q.fields = make(map[string]*quickCheck, len(n.Fields))
		}
		for _, field := range n.Fields {
			q.fields[field.Name] = checkOf(field.Node)
		}
		if n.Elem != nil {
			q.elem = checkOf(n.Elem)
		}
		return q
	})(root)
}

func ownValidator(k *schema.Keywords) func(any) bool {
	if !slices.ContainsFunc(k.Entries(), func(e schema.Entry) bool { return !slices.Contains(typeKeywords, e.Key) }) {
		return nil
	}
	plain := sync.OnceValue(func() func(any) bool { return plainCheck(k) })
	// It is nil for keywords that it cannot check.
	servers := sync.OnceValue(func() apiservervalidation.SchemaValidator {
		validator, _, err := apiservervalidation.NewSchemaValidator(schema.Internalizer()(&schema.Node{Keywords: k}))
		if err != nil || slices.ContainsFunc(k.Entries(), func(e schema.Entry) bool {
			return e.Key == "allOf" && bytes.Contains(e.Value, []byte(rulesKeyword))
		}) {
			return nil
		}
		return validator
	})
	return func(value any) bool {
		return plain() != nil && plain()(value) || servers() != nil && servers().Validate(value).IsValid()
	}
}

// Validate stands in for the server's validator of values.
func (q *quickCheck) Validate(value any, _ ...apiservervalidation.ValidationOption) *openapivalidate.Result {
	budget := int64(celconfig.RuntimeCELCostBudget)
	if q.passes(value, &budget) {
		return &openapivalidate.Result{}
	}
	return q.ValidateUpdate(nil, nil)
}

// ValidateUpdate never says yes.
func (*quickCheck) ValidateUpdate(_, _ any, _ ...apiservervalidation.ValidationOption) *openapivalidate.Result {
	return &openapivalidate.Result{Errors: []error{errors.New("not known to be valid")}}
}

func (q *quickCheck) passes(value any, budget *int64) bool {
	if q == nil {
		return true
	}
	if q.own == nil && !hasShape(q.node, value) || q.own != nil && !q.own(value) {
		return false
	}
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			field, declared := q.fields[key]
			if declared && !field.passes(item, budget) || !declared && !q.elem.passes(item, budget) {
				return false
			}
		}
	case []any:
		if slices.ContainsFunc(value, func(item any) bool { return !q.elem.passes(item, budget) }) {
			return false
		}
	}
	return q.rules == nil || value == nil || passesRules(q.rules(), value, budget)
}

// compileRules takes a node with no rules below it. It returns nil if the rules cannot be compiled.
func compileRules(n *schema.Node, isResource bool) *cel.Validator {
	structural, err := structuralschema.NewStructural(schema.Internalizer()(n))
	if err != nil {
		return nil
	}
	return cel.NewValidator(structural, isResource, celconfig.PerCallLimit)
}

func passesRules(validator *cel.Validator, value any, budget *int64) bool {
	if validator == nil {
		return false
	}
	// The budget ends it, so it needs no deadline.
	errs, left := validator.Validate(context.Background(), nil, nil, value, nil, *budget)
	*budget = left
	return len(errs) == 0 && left >= 0
}

// hasShape is true only for a value that plainly has the node's type and required fields.
func hasShape(n *schema.Node, value any) bool {
	is := func(jsonType string) bool { return n.Type == jsonType || n.Type == "" }
	switch value := value.(type) {
	case map[string]any:
		return is(schema.Object) && !slices.ContainsFunc(n.Required, func(name string) bool {
			return value[name] == nil
		})
	case []any:
		return is(schema.Array)
	case string:
		return is(schema.String)
	case bool:
		return is(schema.Boolean)
	case int64:
		return is(schema.Integer) || is(schema.Number)
	case float64:
		return is(schema.Number)
	}
	return n.Nullable
}
