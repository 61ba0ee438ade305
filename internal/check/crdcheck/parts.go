package crdcheck

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// passesInParts is the fast way to a yes. A large CRD is mostly copies, and the server's checks on a subtree do not
// depend on where it is, but for the cost of its rules. So the server sees each distinct subtree once, and its compiler
// each distinct rule once. After a no, the caller has the server check the whole CRD.
func (k *Checker) passesInParts(ctx context.Context, crd *schema.Unrolled) bool {
	for _, root := range crd.Roots {
		uses := k.compiler.Uses(root)
		isDoubtful := func(s rules.Use) bool { return mayBeRefused(s) || isBelowUntyped(root, s.Path) }
		if rules.Total(uses) > rules.SchemaLimit || slices.ContainsFunc(uses, isDoubtful) {
			return false
		}
	}
	r := reducer{Checker: k, digestOf: schema.Digester(), included: map[uint64]bool{}}
	reduced := crd.WithRoots(func(version int, root *schema.Node) *schema.Node {
		keep := []schema.Path{{"apiVersion"}, {"kind"}, {"metadata"}}
		for _, selectable := range crd.Spec.Versions[version].SelectableFields {
			keep = append(keep, strings.Split(strings.TrimPrefix(selectable.JSONPath, "."), "."))
		}
		return withResourceFieldsOf(root, r.reduce(root, keep))
	})
	if len(validation.ValidateCustomResourceDefinition(ctx, reduced.Internal())) > 0 {
		return false
	}
	for digest := range r.included {
		k.accepted.Store(digest, true)
	}
	return true
}

// mayBeRefused is false only for a rule that compiles within its budget and has nothing unusual about it.
func mayBeRefused(s rules.Use) bool {
	isBlank := func(text string) bool { return text != "" && strings.TrimSpace(text) == "" }
	rule := s.Rule
	return s.Error != "" || s.OverLimit() || s.Uncorrelated ||
		rule.Rule == "" || slices.ContainsFunc([]string{rule.Rule, rule.Message, rule.MessageExpression}, isBlank) ||
		strings.ContainsAny(rule.Message+rule.FieldPath, "\r\n") ||
		rule.Message == "" && strings.ContainsAny(rule.Rule, "\r\n") ||
		rule.FieldPath != "" && s.FieldPath == "" || rule.OptionalOldSelf != nil && !s.UsesOldSelf ||
		rule.Reason != nil &&
			!slices.Contains([]string{
				"FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate",
			}, string(*rule.Reason))
}

// isBelowUntyped is true where the server, which derives a rule's types from the root, finds none.
func isBelowUntyped(n *schema.Node, path schema.Path) bool {
	for _, step := range path {
		if n.Type == "" || n.XIntOrString || step != schema.Each && n.Elem != nil {
			return true
		}
		n = n.Child(step)
	}
	return false
}

type reducer struct {
	*Checker
	digestOf func(*schema.Node) uint64
	included map[uint64]bool
}

// reduce returns n without its rules, and without the fields that the server has seen. The paths in keep stay whole.
func (r *reducer) reduce(n *schema.Node, keep []schema.Path) *schema.Node {
	// These are checked against all that is below them.
	looksBelow := n.Default != nil || n.XEmbeddedResource || n.AllOf != nil || n.AnyOf != nil || n.OneOf != nil ||
		n.Not != nil ||
		len(n.Fields) > 0 && (n.Elem != nil || n.AdditionalProperties != nil)
	if looksBelow || slices.ContainsFunc(keep, func(path schema.Path) bool { return len(path) == 0 }) {
		return withRulesForDefaults(n, &resource.Usage{})
	}
	c := rules.None(n).Copy()
	c.Fields = nil
	for _, field := range n.Fields {
		var below []schema.Path
		for _, path := range keep {
			if path[0] == field.Name {
				below = append(below, path[1:])
			}
		}
		digest := r.digestOf(field.Node)
		if _, accepted := r.accepted.Load(digest); below != nil || !accepted && !r.included[digest] {
			r.included[digest] = true
			c.Fields = append(c.Fields, schema.Field{Name: field.Name, Node: r.reduce(field.Node, below)})
		}
	}
	if n.Elem != nil {
		var keys []schema.Path
		for _, key := range n.XListMapKeys {
			keys = append(keys, schema.Path{key})
		}
		c.Elem = r.reduce(n.Elem, keys)
	}
	return c
}

// withRulesForDefaults returns n with only the rules that the server runs on a default. u says where the defaults
// above n have values.
func withRulesForDefaults(n *schema.Node, u *resource.Usage) *schema.Node {
	var value any
	if n.Default != nil && json.Unmarshal(n.Default.Raw, &value) == nil {
		u.Add(n, value)
	}
	if !u.Present {
		n = rules.None(n)
	}
	reduced := n.MapChildren(func(step string, child *schema.Node) *schema.Node {
		return withRulesForDefaults(child, u.Child(step))
	})
	if n.XEmbeddedResource {
		return withResourceFieldsOf(n, reduced)
	}
	return reduced
}

// withResourceFieldsOf puts back the fields on whose very rules the server has something to say.
func withResourceFieldsOf(whole, reduced *schema.Node) *schema.Node {
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		reduced = reduced.WithChild(name, whole.Child(name))
	}
	return reduced
}
