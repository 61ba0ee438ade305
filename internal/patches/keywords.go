package patches

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func (op *operator) set(n *schema.Node) *schema.Node {
	values := map[string]json.RawMessage{}
	for _, entry := range n.Entries() {
		values[entry.Key] = entry.Value
	}
	origin, source := op.markable(n)
	known := keywordNames()
	for _, key := range slices.Sorted(maps.Keys(op.Set)) {
		if !slices.Contains(known, key) {
			op.err = fmt.Errorf("set: %q is not a schema keyword: %s", key,
				cmp.Or(diag.DidYouMean(key, known), "write it as it appears in a CRD"))
			return n
		}
		values[key] = op.Set[key]
		origin.Marks[key] = source
	}
	var given *schema.Node
	data, err := json.Marshal(values)
	if err == nil {
		given, err = decodeSchema(data)
	}
	if err != nil {
		op.err = fmt.Errorf("set: %w", err)
		return n
	}

	c := n.Copy()
	c.Keywords = given.Keywords
	c.Origin = origin
	if op.Set["description"] != nil {
		c.Description = given.Description
	}
	if retyped := given.Type != n.Type; retyped || op.Set["properties"] != nil || op.Set[n.ElemKeyword()] != nil {
		c.Fields = given.Fields
		c.Elem = given.Elem
		c.Hints.Problem = nil
		origin.Wire = nil
	}
	if op.Set["x-kubernetes-validations"] != nil {
		for _, rule := range c.XValidations {
			origin.Marks[schema.RuleKey(rule.Rule)] = source
		}
		op.warnOfReplacedRules(n, c)
	}
	return c
}

func keywordNames() []string {
	var names []string
	for field := range reflect.TypeFor[schema.Props]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	return names
}

// markable returns a copy of n's origin in which to note what the patch sets, and the patch's place.
func (op *operator) markable(n *schema.Node) (*schema.Origin, schema.Source) {
	origin := *n.Origin
	origin.Marks = map[string]schema.Source{}
	maps.Copy(origin.Marks, n.Origin.Marks)
	return &origin, schema.Source{Position: op.At, Label: cmp.Or(origin.Label, op.Path, op.Kind)}
}

// warnOfReplacedRules is silent where the patch plainly removes all rules.
func (op *operator) warnOfReplacedRules(before, after *schema.Node) {
	for _, rule := range before.XValidations {
		if len(after.XValidations) > 0 && !hasRule(after, rule) {
			op.warnings = append(op.warnings,
				diag.Warningf(op.At, "rule-replaced", "set replaces the rule %s", diag.Abridge(rule.Rule, 200)).
					WithHint("use addRules to keep it, and dropRules beside addRules to replace it"))
		}
	}
}

func hasRule(n *schema.Node, rule apiextensionsv1.ValidationRule) bool {
	return slices.ContainsFunc(n.XValidations, func(other apiextensionsv1.ValidationRule) bool {
		return other.Rule == rule.Rule
	})
}

func (op *operator) addRules(n *schema.Node) *schema.Node {
	origin, source := op.markable(n)
	added := n.With(func(p *schema.Props) {
		for _, rule := range op.AddRules {
			if !hasRule(n, rule) {
				p.XValidations = append(slices.Clip(p.XValidations), rule)
				origin.Marks[schema.RuleKey(rule.Rule)] = source
			}
		}
	})
	added.Origin = origin
	return added
}

func decodeSchema(data []byte) (*schema.Node, error) {
	var keywords map[string]any
	if err := schema.UnmarshalStrict(data, &keywords); err != nil {
		return nil, err
	}
	return schema.DecodeNode(keywords)
}
