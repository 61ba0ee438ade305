package validate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

var causeCodes = map[metav1.CauseType]string{
	metav1.CauseTypeTypeInvalid:         "wrong-type",
	metav1.CauseTypeFieldValueRequired:  "missing-field",
	metav1.CauseTypeFieldValueDuplicate: "duplicate-entry",
}

// describe puts each part of a verdict at its line in the document.
func describe(verdict Verdict, d *yamldoc.Document, root *schema.Node) diag.List {
	var findings diag.List
	for _, field := range verdict.Unknown {
		steps := d.Steps(field)
		last := max(len(steps)-1, 0)
		holder := root.AtValue(steps[:last])
		if holder != nil && holder.Type != schema.Object && len(verdict.Refusals) > 0 {
			// A map where none belongs: its type is the mistake, and its keys are not.
			continue
		}
		f := diag.Errorf(d.Position(steps...), "unknown-field", "unknown field %s", field).WithPath(field)
		if len(steps) > 0 {
			names := slices.Collect(maps.Keys(metav1.ObjectMeta{}.SwaggerDoc()))
			if holder != nil && len(holder.Fields) > 0 && (last != 1 || steps[0] != "metadata") {
				names = holder.FieldNames()
			}
			if guess := diag.DidYouMean(fmt.Sprint(steps[last]), names); guess != "" {
				f.Message += ": " + guess
			} else {
				f.Hint = "check its indentation; `crdpatch explain` lists the fields that belong here"
			}
		}
		findings = append(findings, f)
	}

	for _, cause := range verdict.Refusals {
		field := strings.TrimPrefix(cause.Field, "<nil>")
		steps, message := d.Steps(field), cause.Message
		if _, detail, ok := strings.Cut(message, " in body "); ok {
			message = detail
		}
		f := diag.Errorf(d.Position(steps...), cmp.Or(causeCodes[cause.Type], "invalid-value"), "%s: %s", cmp.Or(field, d.Text("kind")), diag.Abridge(message, 500))
		if f.Code == "wrong-type" && (strings.Contains(message, "where string is wanted") ||
			strings.HasPrefix(message, "must be of type string") && !strings.Contains(message, `"object"`) && !strings.Contains(message, `"array"`)) {
			f.Hint = "put it in quotes: YAML reads yes, no, on, off, 1.0 and 0644 as booleans and numbers"
		}
		findings = append(findings, f.WithPath(field))
	}
	return findings
}

// deprecations warns of a deprecated version, and of each field whose description says Deprecated:.
func deprecations(d *yamldoc.Document, crd *schema.CRD, version int) diag.List {
	var findings diag.List
	if v := crd.Spec.Versions[version]; v.Deprecated {
		text := d.Text("apiVersion") + " " + crd.Kind() + " is deprecated"
		findings = append(findings, diag.Warningf(d.Position("apiVersion"), "deprecated", "%s", *cmp.Or(v.DeprecationWarning, &text)).WithPath("apiVersion"))
	}
	var walk func(n *schema.Node, value any, steps []any)
	walk = func(n *schema.Node, value any, steps []any) {
		switch value := value.(type) {
		case map[string]any:
			for key, item := range value {
				if child := n.Child(key); child != nil {
					if notice := schema.Deprecation(child.Description); notice != "" {
						at := append(steps, key) //nolint:gocritic // The slice is a stack.
						field := yamldoc.Field(at...)
						findings = append(findings, diag.Warningf(d.Position(at...), "deprecated", "%s: %s", field, notice).WithPath(field))
					}
					walk(child, item, append(steps, key))
				} else if n.Elem != nil {
					walk(n.Elem, item, append(steps, key))
				}
			}
		case []any:
			for i := 0; n.Elem != nil && i < len(value); i++ {
				walk(n.Elem, value[i], append(steps, i))
			}
		}
	}
	walk(crd.Roots[version], d.Value, make([]any, 0, 32))
	return findings
}
