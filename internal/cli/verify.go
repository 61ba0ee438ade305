package cli

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/verify"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
)

func verifyCommand(out *reporter) *cobra.Command {
	var clientSide, installed bool
	var apply verify.ApplyOptions
	var server embedded.Options
	var remote clusterFlags
	cmd := &cobra.Command{
		Use:   "verify [BUNDLE...]",
		Short: "Check that bundles install, on an API server inside this program or on a cluster",
		Long: `Apply each bundle as a strict server-side dry run, and then for real, to an API server and etcd that are
embedded in this program. No cluster is needed, and none is contacted.

A BUNDLE is a file, a folder, - for standard input, or a local or remote kustomization. With none, the bundles that
"crdpatch generate" writes are checked. Those must also accept the examples in crdpatch.yaml whole, and minimal must
fit plain "kubectl apply".

With --kubeconfig, the dry run goes to that cluster instead, and nothing is written there. With --installed as well,
the cluster is only read: it must hold the bundle's CRDs, and its objects must fit them.`,
		Example: `  crdpatch verify
  crdpatch verify --client-side config/crd
  helm template chart | crdpatch verify -
  crdpatch verify --kubeconfig ~/.kube/config --context staging manifests/full
  crdpatch verify --kubeconfig ~/.kube/config --installed manifests/full`,
	}
	cmd.Flags().BoolVar(&clientSide, "client-side", false, "hold every bundle to the size limit of plain kubectl apply")
	cmd.Flags().BoolVar(&server.Verbose, "verbose", false, "show the logs of the embedded server")
	remote.register(cmd)
	cmd.Flags().BoolVar(&installed, "installed", false,
		"check the CRDs and objects that the cluster holds, in place of a dry run")
	cmd.Flags().StringVar(&apply.FieldManager, "field-manager", verify.KubectlManager,
		"the field manager that will apply the bundle to the cluster")
	cmd.Flags().BoolVar(&apply.ForceConflicts, "force-conflicts", false,
		"let the dry run take fields from other field managers")
	cmd.MarkFlagsMutuallyExclusive("installed", "field-manager")
	cmd.MarkFlagsMutuallyExclusive("installed", "force-conflicts")
	return out.reports(cmd, func(cmd *cobra.Command, refs []string) (report.Result, error) {
		// The server holds each CRD many times over. Collecting sooner costs a little time, and fits a small CI runner.
		debug.SetGCPercent(70)
		cluster, err := remote.cluster(cmd)
		if err != nil {
			return report.Result{}, err
		}
		return verify.Run(cmd.Context(), verify.Request{
			Bundles: refs, Config: out.config, Waivers: out.waivers, ClientSide: clientSide, Server: server,
			Cluster: cluster, Installed: installed, Apply: apply,
		})
	})
}
