package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

func patchCommand(r *reporter) *cobra.Command {
	var to destination
	cmd := &cobra.Command{
		Use:   "patch FILE|DIR|-... --out DIR",
		Short: "Repair and fit CRDs that someone else generated",
		Long: `Run existing CRDs through the same pipeline as generate: repair them, apply path patches, fit them and check them.
An input is a YAML or JSON file, a folder, a kustomization, or - for standard input.`,
		Example: `  crdpatch patch vendor/crds --out manifests
  crdpatch patch crds.yaml --out - | kubectl apply -f -
  crdpatch patch crds.yaml --out - --bundle full | kubectl apply --server-side -f -`,
		Args: cobra.MinimumNArgs(1),
	}
	to.addFlags(cmd, "")
	cmd.Flags().StringVar(&r.configFile, "config", "", "configuration file (crdpatch.yaml is not read unless named)")
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (report.Result, error) {
		if to.Out == "" {
			return report.Result{}, diag.Usagef("patch needs --out DIR, or --out - for standard output")
		}
		if err := r.checkDestination(to); err != nil {
			return report.Result{}, err
		}
		api, err := crdpatch.FromFiles(cmd.Context(), r.config, refs...)
		if err != nil {
			return report.Result{}, err
		}
		return r.emit(cmd.Context(), api, to)
	})
}
