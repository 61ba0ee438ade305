package validate

import (
	"context"
	"fmt"
	"slices"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/crdpatch/crdpatch/pkg/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// quickRules are the rules of one node. Most only ask which fields are set, so an outcome is remembered by what they read.
type quickRules struct {
	// validator is nil if the rules cannot be compiled.
	validator *cel.Validator
	// reads is nil if they may read more than it says.
	reads []rules.Read
	// costs holds what the rules cost on each input that they have passed.
	costs sync.Map
}

// newQuickRules takes a node with no rules below it.
func newQuickRules(n *schema.Node, isResource bool) *quickRules {
	q := &quickRules{}
	if structural, err := structuralschema.NewStructural(schema.Internalizer()(n)); err == nil {
		q.validator = cel.NewValidator(structural, isResource, celconfig.PerCallLimit)
	}
	if isResource {
		return q // Its schema lacks the name in the metadata, which a rule may read.
	}
	for _, rule := range n.XValidations {
		q.reads = append(q.reads, rules.Reads(n, rule)...)
	}
	return q
}

func (q *quickRules) pass(value any, budget *int64) bool {
	if value == nil || q.validator == nil {
		return value == nil
	}
	input := q.inputOf(value)
	if cost, known := q.costs.Load(input); known {
		*budget -= cost.(int64)
		return *budget >= 0
	}
	// The budget ends it, so it needs no deadline.
	errs, left := q.validator.Validate(context.Background(), nil, nil, value, nil, *budget)
	if len(errs) > 0 || left < 0 {
		return false
	}
	if input != "" {
		q.costs.Store(input, *budget-left)
	}
	*budget = left
	return true
}

// inputOf spells out all that the rules read of a value. It returns "" if that is more than scalars and presence.
func (q *quickRules) inputOf(value any) string {
	input := make([]byte, 0, 128)
	for _, read := range q.reads {
		at, present, last := value, true, slices.Index(read.Path, schema.Each)
		if last < 0 {
			last = len(read.Path)
		}
		for _, step := range read.Path[:last] {
			object, _ := at.(map[string]any)
			at, present = object[step]
		}
		_, isObject := at.(map[string]any)
		_, isList := at.([]any)
		switch {
		case !present:
			input = append(input, '-')
		case at != nil && !read.Whole && !read.Entries && last == len(read.Path):
			input = append(input, '+')
		case isObject || isList:
			return ""
		default:
			input = fmt.Appendf(input, "%T%#[1]v;", at)
		}
	}
	return string(input)
}
