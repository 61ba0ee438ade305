package validate

import (
	"cmp"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// deprecations warns of a deprecated version, and of each field whose description says Deprecated:.
func deprecations(d *yamldoc.Document, crd *schema.Unrolled, version int) diag.List {
	var findings diag.List
	if v := crd.Spec.Versions[version]; v.Deprecated {
		text := d.Text("apiVersion") + " " + crd.Kind() + " is deprecated"
		findings = append(findings, diag.Warningf(d.Position("apiVersion"), "deprecated", "%s",
			*cmp.Or(v.DeprecationWarning, &text)).WithPath("apiVersion"))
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
						findings = append(findings,
							diag.Warningf(d.Position(at...), "deprecated", "%s: %s", field, notice).WithPath(field))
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
