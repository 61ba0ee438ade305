package servererr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

var causeCodes = map[metav1.CauseType]string{
	metav1.CauseTypeTypeInvalid:         "wrong-type",
	metav1.CauseTypeFieldValueRequired:  "missing-field",
	metav1.CauseTypeFieldValueDuplicate: "duplicate-entry",
}

// Findings puts each cause at its line in a resource, whose schema is root.
func Findings(causes []metav1.StatusCause, d *yamldoc.Document, root *schema.Node) diag.List {
	var findings diag.List
	for _, cause := range causes {
		f := Refusal(cause, d)
		if cause.Type == UnknownField {
			f = unknownField(cause, d, root)
		}
		f.Resource = d.Resource()
		isSame := func(other diag.Finding) bool { return other.Code == f.Code && other.Path == f.Path }
		// A map where none belongs shows once for each of its keys, and again for its type.
		if f.Code != "wrong-type" || !slices.ContainsFunc(findings, isSame) {
			findings = append(findings, f)
		}
	}
	return findings
}

func unknownField(cause metav1.StatusCause, d *yamldoc.Document, root *schema.Node) diag.Finding {
	steps := d.Steps(cause.Field)
	f := diag.Errorf(d.Position(steps...), "unknown-field", "unknown field %s", cause.Field).WithPath(cause.Field)
	if len(steps) == 0 {
		return f
	}
	above := steps[:len(steps)-1]
	name := fmt.Sprint(steps[len(steps)-1])
	holder := root.AtValue(above)
	if holder != nil && holder.Type != schema.Object && (holder.Type != "" || holder.XIntOrString) {
		field := yamldoc.Field(above...)
		return diag.Errorf(d.Position(above...), "wrong-type", `%s: must be of type %s: "object"`, field,
			cmp.Or(holder.Type, "integer,string")).
			WithPath(field)
	}
	names := slices.Collect(maps.Keys(metav1.ObjectMeta{}.SwaggerDoc()))
	if holder != nil && len(holder.Fields) > 0 && (len(above) != 1 || above[0] != "metadata") {
		names = holder.FieldNames()
	}
	guess := diag.DidYouMean(name, names)
	if guess == "" {
		return f.WithHint("check its indentation; `crdpatch explain` lists the fields that belong here")
	}
	f.Message += ": " + guess
	return f
}

// QuoteHint is for a scalar that is no string.
const QuoteHint = "put it in quotes: YAML reads yes, no, on, off, 1.0 and 0644 as booleans and numbers"

// Refusal puts a cause other than an unknown field at its line.
func Refusal(cause metav1.StatusCause, d *yamldoc.Document) diag.Finding {
	message := Reason(cause)
	code := cmp.Or(causeCodes[cause.Type], "invalid-value")
	f := diag.Errorf(d.Position(d.Steps(cause.Field)...), code, "%s: %s", cmp.Or(cause.Field, d.Text("kind")),
		diag.Abridge(message, 500))
	isCollection := strings.Contains(message, `"object"`) || strings.Contains(message, `"array"`)
	wantsText := strings.Contains(message, "where string is wanted") ||
		strings.HasPrefix(message, "must be of type string") && !isCollection
	if code == "wrong-type" && wantsText {
		f.Hint = QuoteHint
	}
	return f.WithPath(cause.Field)
}

// Reason returns a cause's message without the start that repeats its field.
func Reason(cause metav1.StatusCause) string {
	if _, detail, ok := strings.Cut(cause.Message, " in body "); ok {
		return detail
	}
	return cmp.Or(cause.Message, "unknown field")
}
