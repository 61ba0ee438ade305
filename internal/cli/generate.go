package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
)

func generateCommand(r *reporter) *cobra.Command {
	var to destination
	var tags []string
	cmd := &cobra.Command{
		Use:   "generate [PACKAGE...]",
		Short: "Turn Go API types into CRD bundles and editor schemas",
		Long: `Turn Go API types into CRD bundles, full for server-side apply and minimal for plain kubectl apply, and into editor
schemas. crdpatch.yaml can also ask for a kustomize Component, a Helm chart and a reference.
Every CRD passes the API server's own validation before any file is written.
Without PACKAGE, the packages are those in crdpatch.yaml.`,
		Example: `  crdpatch generate ./api/...
  crdpatch generate --check
  crdpatch generate --out - --bundle full > crds.yaml`,
	}
	to.addFlags(cmd, ` (default: as configured, or "manifests")`)
	cmd.Flags().StringSliceVar(&tags, "tags", nil, "Go build tags, besides the configured ones")
	return r.reports(cmd, func(cmd *cobra.Command, packages []string) (report.Result, error) {
		if err := r.checkDestination(to); err != nil {
			return report.Result{}, err
		}
		r.config.BuildTags = append(r.config.BuildTags, tags...)
		api, err := crdpatch.FromGo(cmd.Context(), r.config, packages...)
		if err != nil {
			return report.Result{}, err
		}
		return r.emit(cmd.Context(), api, to)
	})
}
