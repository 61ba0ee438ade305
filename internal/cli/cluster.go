package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/verify"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// clusterFlags name a real cluster.
type clusterFlags struct {
	kubeconfig, context string
	timeout             time.Duration
}

func (f *clusterFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.kubeconfig, "kubeconfig", "", "check against the cluster in this file, without writing to it")
	flags.StringVar(&f.context, "context", "", "the context in --kubeconfig, if not its current one")
	flags.DurationVar(&f.timeout, "timeout", 30*time.Second, "the limit on each request to the cluster")
}

// cluster returns the cluster that the command line names, or nil if it names none.
func (f *clusterFlags) cluster(cmd *cobra.Command) (*verify.Cluster, error) {
	// An unset variable in a script must not send the check to another server than was meant.
	for _, name := range []string{"kubeconfig", "context", "field-manager"} {
		if flag := cmd.Flag(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return nil, diag.Usagef("--%s is empty", name)
		}
	}
	if f.kubeconfig == "" {
		for _, name := range []string{"context", "timeout", "installed", "field-manager", "force-conflicts"} {
			if cmd.Flags().Changed(name) {
				return nil, diag.Usagef("--%s needs --kubeconfig FILE: only a cluster that is named on the command line is contacted", name)
			}
		}
		return nil, nil
	}
	if f.timeout <= 0 {
		return nil, diag.Usagef("--timeout must be more than zero, not %v", f.timeout)
	}
	config, err := verify.LoadKubeconfig(f.kubeconfig, f.context)
	if err != nil {
		return nil, err
	}
	config.Timeout = f.timeout
	return verify.NewCluster(config)
}
