package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/inspect"
	"github.com/crdpatch/crdpatch/internal/render/explain"
	"github.com/crdpatch/crdpatch/internal/report"
)

const sourceHelp = "Unless CRDs are named, it works from the packages in crdpatch.yaml or, without those, from manifests/full."

func explainCommand(r *reporter) *cobra.Command {
	var bundles []string
	var apiVersion string
	cmd := &cobra.Command{
		Use:   "explain KIND[.FIELD...]",
		Short: "Describe a kind or a field, offline and at any depth",
		Long: `Describe a kind or a field as kubectl explain does, but with its whole text, constraints, defaults and rules.
` + sourceHelp,
		Example: `  crdpatch explain workflow.spec.templates.steps.inline.container
  crdpatch explain --crds config/crd widget.spec`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().StringArrayVar(&bundles, "crds", nil, "the CRDs: a file, a folder or a kustomization (repeatable)")
	cmd.Flags().
		StringVar(&apiVersion, "api-version", "", "the version to describe (default: the one that kubectl prefers)")
	return r.reports(cmd, func(cmd *cobra.Command, args []string) (report.Result, error) {
		crds, findings, err := inspect.Described(cmd.Context(), r.config, bundles)
		if crds == nil {
			return report.Result{Findings: findings}, err
		}
		explanation, err := explain.Explain(crds, args[0], apiVersion)
		return report.Result{Text: explanation.Text(), Details: map[string]any{"explanation": explanation}}, err
	})
}
