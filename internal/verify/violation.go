package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// keywordClues are the words by which the server's message shows which keyword a value breaks.
var keywordClues = map[string][]string{
	"type": {"must be of type"}, "format": {"must be of type"}, "enum": {"Unsupported value"},
	"pattern":   {"should match"},
	"minLength": {"should be at least"}, "maxLength": {"Too long", "should be at most"},
	"minimum": {"greater than"}, "maximum": {"less than"}, "multipleOf": {"multiple of"},
	"minItems": {"at least"}, "maxItems": {"at most"}, "minProperties": {"at least"}, "maxProperties": {"at most"},
	"allOf": {"allOf", "should match"}, "anyOf": {"anyOf"}, "oneOf": {"oneOf"}, "not": {"(not)"},
}

// violation says what a stored object breaks. The server's message may quote the value, which may be a secret, so it
// only serves to choose among the words of the CRD. steps lead from root to the field.
func violation(cause metav1.StatusCause, root *schema.Node, steps []any) string {
	switch cause.Type {
	case metav1.CauseTypeFieldValueRequired:
		if !breaksRule(cause, root, steps) {
			return "it is required"
		}
	case metav1.CauseTypeFieldValueDuplicate:
		if !breaksRule(cause, root, steps) {
			return "it repeats an entry of the list"
		}
	}
	if rules := brokenRules(cause, root, steps); rules != nil {
		return "it fails the rule " + strings.Join(rules, " or ")
	}
	var keywords []string
	if n := root.AtValue(steps); n != nil {
		mentions := func(clue string) bool { return strings.Contains(cause.Message, clue) }
		for _, entry := range n.Entries() {
			if slices.ContainsFunc(keywordClues[entry.Key], mentions) {
				keywords = append(keywords, fmt.Sprintf("%s: %s", entry.Key, diag.Clip(string(entry.Value), 200)))
			}
		}
	}
	return "it does not meet " + cmp.Or(strings.Join(keywords, ", "), "the schema")
}

func breaksRule(cause metav1.StatusCause, root *schema.Node, steps []any) bool {
	return !strings.HasSuffix(cause.Message, "Required value") && brokenRules(cause, root, steps) != nil
}

// brokenRules returns the rules that may be behind a cause: on the field, or above it if they name a fieldPath.
func brokenRules(cause metav1.StatusCause, root *schema.Node, steps []any) []string {
	var named, computed []string
	for depth := range len(steps) + 1 {
		n := root.AtValue(steps[:depth])
		if n == nil {
			break
		}
		for _, rule := range n.XValidations {
			switch {
			case depth < len(steps) && rule.FieldPath == "":
			case strings.Contains(cause.Message, strings.TrimSpace(cmp.Or(rule.Message, rule.Rule))):
				named = append(named, describeRule(rule))
			case rule.MessageExpression != "" && !strings.Contains(cause.Message, " in body "):
				computed = append(computed, describeRule(rule))
			}
		}
	}
	if named != nil {
		return named
	}
	return computed
}

func describeRule(rule apiextensionsv1.ValidationRule) string {
	text := diag.Abridge(rule.Rule, 200)
	if rule.Message != "" {
		text += " (" + rule.Message + ")"
	}
	return text
}
