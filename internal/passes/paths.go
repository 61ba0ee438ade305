package passes

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// CheckPaths changes nothing.
var CheckPaths = Pass{
	Name: "check-paths",
	Doc:  "Warns of printer columns and scale paths that name no field.",
	Run: func(crds []*schema.CRD, report Report) []*schema.CRD {
		for _, crd := range crds {
			reportAll(report, checkPaths(crd))
		}
		return crds
	},
}

// checkPaths warns of the printer columns and scale paths that name no field. The server accepts them.
func checkPaths(crd *schema.CRD) diag.List {
	var findings diag.List
	for i, version := range crd.Spec.Versions {
		warn := func(code, subject, path, effect string, at ...any) {
			missing, hint := missingField(crd.Roots[i], path)
			if missing == "" {
				return
			}
			position := crd.Position(slices.Concat([]any{"spec", "versions", i}, at)...)
			findings = append(findings, diag.Warningf(position, code, "%s names %s, and %s has no such field, so %s",
				subject, path, crd.Kind(), effect).
				About(crd.Resource(i)).WithSubject(subject).
				WithHint(cmp.Or(hint, "correct the path, or add the field "+missing)))
		}
		for j, column := range version.AdditionalPrinterColumns {
			warn("column-path", "the printer column "+column.Name, column.JSONPath, "it is always empty",
				"additionalPrinterColumns", j)
		}
		if version.Subresources == nil || version.Subresources.Scale == nil {
			continue
		}
		scale := version.Subresources.Scale
		at := []any{"subresources", "scale"}
		warn("scale-path", "the scale's spec path", scale.SpecReplicasPath, "scaling changes nothing", at...)
		warn("scale-path", "the scale's status path", scale.StatusReplicasPath, "it reports no replicas", at...)
		if scale.LabelSelectorPath != nil {
			warn("scale-path", "the scale's selector path", *scale.LabelSelectorPath, "autoscalers find no pods", at...)
		}
	}
	return findings
}

// missingField returns the first step of a JSONPath that the server would prune, or "".
func missingField(root *schema.Node, path string) (name, hint string) {
	parsed, err := jsonpath.Parse("", "{"+path+"}")
	if err != nil || len(parsed.Root.Nodes) != 1 {
		return "", "" // The server's own check speaks.
	}
	steps, ok := parsed.Root.Nodes[0].(*jsonpath.ListNode)
	if !ok {
		return "", ""
	}
	n := root
	for _, step := range steps.Nodes {
		if n == root || n.XEmbeddedResource {
			n = n.WithImplicitFields()
		}
		field, isField := step.(*jsonpath.FieldNode)
		switch {
		case isField && field.Value == "":
		case isField && n.Child(field.Value) != nil:
			n = n.Child(field.Value)
		case n.Elem != nil && (n.Type == schema.Array) != isField && !strings.Contains(path, ".."):
			n = n.Elem
		case !isField || n.KeepsUnknown() || n.AdditionalProperties != nil || strings.Contains(path, ".."):
			return "", ""
		default:
			return field.Value, diag.DidYouMean(field.Value, n.FieldNames())
		}
	}
	return "", ""
}
