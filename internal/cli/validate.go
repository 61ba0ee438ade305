package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/validate"
)

func validateCommand(r *reporter) *cobra.Command {
	var request validate.Request
	var serverSide bool
	cmd := &cobra.Command{
		Use:   "validate FILE|DIR|-...",
		Short: "Check resources or a whole GitOps repository offline, with the API server's verdict",
		Long: `Check custom resources with the API server's own code: unknown fields, types, defaults, list keys, metadata and CEL
rules. Built-in kinds are checked for unknown fields, wrong types and removed API versions. No cluster is needed.

A kustomization is built, and its result is checked. CRDs among the files are checked, and then used. Whatever is not
checked is listed.`,
		Example: `  crdpatch validate .
  crdpatch validate --crds config/crd/bases config/samples
  helm template chart | crdpatch validate --crds vendor/crds -
  crdpatch validate --server-side --old origin/main:apps apps`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&request.CRDs, "crds", nil,
		"the CRDs: a file, a folder or a kustomization (repeatable; default: crds in the configuration)")
	flags.StringArrayVar(&request.Old, "old", nil,
		"the objects as they are stored now, as a path or REVISION:PATH: a namesake is checked as an update (repeatable)")
	flags.StringArrayVar(&request.Exclude, "exclude", nil,
		"leave out the files and folders that match this pattern (repeatable)")
	flags.BoolVar(&serverSide, "server-side", false, "give the verdict of server-side apply")
	flags.BoolVar(&request.RequireCRDs, "require-crds", false, "fail on each document that nothing checks")
	flags.BoolVar(&request.RemoteBases, "remote-bases", false,
		"let kustomize fetch the remote bases of the checked folders")
	return r.reports(cmd, func(cmd *cobra.Command, paths []string) (report.Result, error) {
		request.Paths = paths
		request.Config = r.config
		request.Waivers = r.waivers
		if serverSide {
			request.Apply = validate.ServerSide
		}
		return validate.Paths(cmd.Context(), request)
	}, "sarif", "junit")
}
