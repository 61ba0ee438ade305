package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/pipeline"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/explain"
	"github.com/crdpatch/crdpatch/pkg/output"
)

func docsCommand(r *reporter) *cobra.Command {
	var bundles []string
	var out string
	var check bool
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
	cmd.Flags().StringVar(&out, "out", "-", "the file to write, or - for standard output")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if the file is out of date")
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (result, error) {
		if err := r.checkStream(out, check); err != nil {
			return result{}, err
		}
		crds, findings, err := r.describedAPI(cmd, append(bundles, refs...))
		if crds == nil {
			return result{findings: findings}, err
		}
		reference := explain.Reference(crds, output.Mark)
		if out == "-" {
			return result{escaped: string(reference)}, nil
		}
		outputs := pipeline.Outputs{Summary: []string{out + ": " + diag.Plural(len(crds), "kind")},
			Files: []output.File{{Path: out, Data: reference}}}
		if err := outputs.Protect(); err != nil {
			return result{}, err
		}
		return r.finish(cmd.Context(), outputs, check, nil)
	})
}
