package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/validate"
)

func validateCommand(r *reporter) *cobra.Command {
	var bundles, oldPaths []string
	cmd := &cobra.Command{
		Use:   "validate --crds BUNDLE FILE|DIR|-...",
		Short: "Check custom resources offline, with the API server's verdict",
		Long: `Check custom resources against CRDs with the API server's own code: unknown fields, types, defaults, list keys,
metadata and CEL rules. No cluster is needed. Documents of other kinds are skipped and counted.`,
		Example: `  crdpatch validate --crds manifests/full examples
  kustomize build overlay | crdpatch validate --crds manifests/full -
  crdpatch validate --crds crds --old stored.yaml edited.yaml`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringArrayVar(&bundles, "crds", nil, "the CRDs: a file, a folder or a kustomization (repeatable)")
	cmd.Flags().StringArrayVar(&oldPaths, "old", nil,
		"the objects as they are stored now: a resource with the same name is checked as an update (repeatable)")
	return r.reports(cmd, func(cmd *cobra.Command, paths []string) (report.Result, error) {
		return validate.Paths(cmd.Context(),
			validate.Request{Paths: paths, CRDs: bundles, Old: oldPaths, Waivers: r.waivers, Config: r.config})
	}, "sarif", "junit")
}
