package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/inspect"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/render/explain"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

func docsCommand(r *reporter) *cobra.Command {
	var bundles []string
	var to destination
	cmd := &cobra.Command{
		Use:   "docs [BUNDLE...]",
		Short: "Write a Markdown reference with a section for each type",
		Long: `Write a Markdown reference of the API after its patches, with one linked section for each type.
With docs: FILE in the configuration, generate and patch keep that file up to date.
` + sourceHelp,
		Example: `  crdpatch docs --out docs/api.md
  crdpatch docs config/crd > api.md`,
	}
	cmd.Flags().StringArrayVar(&bundles, "crds", nil, "the same as a BUNDLE")
	cmd.Flags().StringVar(&to.Out, "out", "-", "the file to write, or - for standard output")
	cmd.Flags().BoolVar(&to.check, "check", false, "write nothing, and fail if the file is out of date")
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (report.Result, error) {
		if err := r.checkDestination(to); err != nil {
			return report.Result{}, err
		}
		crds, findings, err := inspect.Described(cmd.Context(), r.config, append(bundles, refs...))
		if crds == nil {
			return report.Result{Findings: findings}, err
		}
		reference := explain.Reference(crds, output.Mark)
		if to.Out == "-" {
			return report.Result{Text: string(reference)}, nil
		}
		plan := output.Plan{Files: []output.File{{Path: to.Out, Data: reference}}}
		if err := plan.Protect(); err != nil {
			return report.Result{}, err
		}
		if to.check {
			return withDrift(report.Result{}, plan)
		}
		return report.Result{Summary: []string{to.Out + ": " +
			diag.Plural(len(crds), "kind")}}, plan.Write(cmd.Context())
	})
}
