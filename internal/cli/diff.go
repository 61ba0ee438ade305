package cli

import (
	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/diff"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/verify"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// diffThresholds holds the mildest level that fails the run, for each value of --fail-on.
var diffThresholds = map[string]diff.Level{
	"breaking": diff.Breaking, "review": diff.Review, "safe": diff.Safe, "none": diff.Breaking + 1,
}

func diffCommand(r *reporter) *cobra.Command {
	var failOn string
	var all bool
	var remote clusterFlags
	cmd := &cobra.Command{
		Use:   "diff {OLD | --kubeconfig FILE} NEW",
		Short: "Tell what a new release of a bundle breaks",
		Long: `Compare two bundles of CRDs. Each is a file, a folder, a kustomization, "-", or REVISION:PATH in this git repository.
With --kubeconfig, the old bundle is what that cluster has installed in the same API groups. It is only read.

A change is breaking if something that was accepted is refused or pruned, and safe if it provably is not. The rest,
such as a changed default, needs review. Waivers in ` + config.FileName + ` accept changes by rule and path.`,
		Example: `  crdpatch diff v1.2.0:manifests/full manifests/full
  crdpatch diff --kubeconfig ~/.kube/config manifests/full
  crdpatch diff old.yaml new.yaml --fail-on breaking
  crdpatch diff origin/main:config/crd config/crd --output markdown > comment.md`,
		Args: cobra.RangeArgs(1, 2),
	}
	cmd.Flags().
		StringVar(&failOn, "fail-on", "review", "the mildest change that fails the run: breaking, review, safe or none")
	cmd.Flags().BoolVar(&all, "all", false, "list safe and waived changes too")
	remote.register(cmd)
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (report.Result, error) {
		threshold, known := diffThresholds[failOn]
		if !known {
			return report.Result{}, diag.Usagef("--fail-on is one of breaking, review, safe, none, not %q", failOn)
		}
		cluster, err := remote.cluster(cmd)
		if err != nil {
			return report.Result{}, err
		}
		if (cluster == nil) != (len(refs) == 2) {
			return report.Result{}, diag.Usagef("diff takes OLD and NEW, or --kubeconfig FILE and NEW")
		}
		request := diff.Request{Old: refs[0], New: refs[len(refs)-1], FailOn: threshold, All: all, Config: r.config}
		if cluster != nil {
			request.Old = ""
			request.Installed = cluster.CRDs
		}
		result, err := diff.Run(cmd.Context(), request)
		result.Incomplete = verify.Incomplete(result.Findings)
		return result, err
	}, "sarif", "markdown")
}
