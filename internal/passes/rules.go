package passes

import (
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// DropRules returns the pass for the server that compiler stands for.
func DropRules(compiler *rules.Compiler) BundlePass {
	return BundlePass{
		Name: "drop-rules",
		Doc:  "Drops the validation rules that the server refuses only in nested copies, after fit, or in a dependency.",
		Run: func(crd Fitted, report Report) Fitted {
			if !crd.Report.LostValidation() && !hasRulesNotWritten(crd.Unrolled) {
				return crd
			}
			crd.Unrolled = crd.WithRoots(func(version int, root *schema.Node) *schema.Node {
				root, dropped := compiler.DropRefused(root, crd.Unfitted.Roots[version])
				for _, use := range dropped {
					// A transition rule of a dependency is meant for other places than this.
					if use.IsImported() && use.Uncorrelated {
						continue
					}
					crd.Report.LostRules++
					if !crd.Bundle.LossExpected {
						report(droppedRule(crd.Unfitted, version, use))
					}
				}
				return root
			})
			crd.Report.Size = crd.Size(schema.TextSizer())
			return crd
		},
	}
}

func droppedRule(crd *schema.Unrolled, version int, use rules.Use) diag.Finding {
	source := crd.SourceOf(version, use.Path, schema.RuleKey(use.Rule.Rule))
	f := diag.Warningf(source.Position, "rule-dropped", "%s: a rule is dropped %s", source.Label, use.WhyDropped()).
		About(crd.Resource(version)).WithPath(use.Path.String()).
		WithHint("the first such place is " + use.Path.String() + " in " + crd.Kind())
	if use.IsImported() && use.Error != "" {
		f.Severity = diag.Note
	}
	return f
}

// hasRulesNotWritten reports whether unrolling copied a rule, crdpatch derived one from a Go type, or a
// dependency has one.
func hasRulesNotWritten(crd *schema.Unrolled) bool {
	found := false
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		for _, rule := range n.XValidations {
			found = found || n.Hints.Level > 0 || n.Origin.Derived(rule.Rule) ||
				n.Origin.Marks[schema.RuleKey(rule.Rule)].Imported
		}
	}, crd.Roots...)
	return found
}
