package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/rules"
	"github.com/crdpatch/crdpatch/pkg/verify"
	"github.com/crdpatch/crdpatch/pkg/verify/embedded"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

func verifyCommand(out *reporter) *cobra.Command {
	var clientSide bool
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
	return out.reports(cmd, func(cmd *cobra.Command, refs []string) (result, error) {
		// The server makes much short-lived garbage: this saves a fifth of the work, for half as much memory again.
		debug.SetGCPercent(200)
		cluster, err := remote.cluster(cmd)
		if err != nil {
			return result{}, err
		}
		cfg := out.config
		if cluster != nil {
			cfg.Examples = nil // A CRD is never served from a dry run.
		}
		jobs, findings, err := planVerify(cmd.Context(), cfg, refs)
		if err != nil {
			return result{}, err
		}
		if remote.installed && len(refs) == 0 && len(jobs) > 1 {
			return result{}, diag.Usagef("a cluster holds only one of the configured bundles: name it, such as %s", jobs[0].ref)
		}
		compiler, err := rules.NewCompiler(cfg.Kubernetes)
		if err != nil {
			return result{}, err
		}
		results := make([]result, len(jobs))
		group, ctx := errgroup.WithContext(cmd.Context())
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, job := range jobs {
			job.clientSide = job.clientSide || clientSide
			job.compiler = compiler
			group.Go(func() (err error) {
				if cluster != nil {
					results[i], err = job.runOnCluster(ctx, cmd.InOrStdin(), cluster, remote)
				} else {
					results[i], err = job.runEmbedded(ctx, cmd.InOrStdin(), server)
				}
				return err
			})
		}
		err = group.Wait()
		total := result{findings: findings}
		for i, r := range results {
			findings := out.waivers.Filter(r.findings)
			total.findings = append(total.findings, findings...)
			total.summary = append(total.summary, jobs[i].ref+": "+verdict(findings, r.summary))
		}
		total.scope.Commands = []string{remote.mode(cluster)}
		if len(refs) > 0 && cluster == nil {
			total.scope.Commands = nil // The examples may not have been read.
		}
		total.incomplete = verify.Incomplete(total.findings)
		return total, err
	})
}

// runEmbedded verifies one bundle on a server of its own, as bundles share the names of their CRDs.
func (j verifyJob) runEmbedded(ctx context.Context, stdin io.Reader, opts embedded.Options) (_ result, err error) {
	started := sync.OnceValues(func() (*embedded.Server, error) { return embedded.Start(ctx, opts) })
	go func() { _, _ = started() }() // While the bundle is read.
	crds, findings, err := bundle.Read(ctx, j.ref, bundle.ReadOptions{Stdin: stdin})
	server, startErr := started()
	if startErr != nil {
		return result{}, startErr
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	if err != nil {
		return result{}, err
	}
	if findings.HasErrors() {
		j.examples = nil // Each would complain of a CRD that is already reported.
	}

	verdicts, err := verify.Install(ctx, server, verify.Bundle{Name: j.ref, CRDs: crds, Examples: j.examples})
	if err != nil {
		return result{}, err
	}
	onTarget, err := verify.OnTarget(ctx, j.compiler, crds, verdicts)
	if err != nil {
		return result{}, err
	}
	verdicts = append(verdicts, onTarget...)
	apply := "kubectl apply --server-side"
	if j.clientSide {
		apply = "plain kubectl apply"
	}
	passed := fmt.Sprintf("ok for %s: %s", apply, diag.Plural(len(crds), "CRD"))
	if len(j.examples) > 0 {
		passed += ", " + diag.Plural(len(j.examples), "example")
	}
	return j.conclude(crds, append(findings, verdicts...), passed)
}

// conclude adds the check that needs no server, and sums up: with passed, if nothing failed.
func (j verifyJob) conclude(crds []*yamldoc.Document, findings diag.List, passed string) (result, error) {
	if j.clientSide {
		oversized, err := verify.ClientSide(crds)
		if err != nil {
			return result{}, err
		}
		findings = append(findings, oversized...)
	}
	return result{findings: findings, summary: []string{passed}}, nil
}

func verdict(findings diag.List, passed []string) string {
	if verify.Incomplete(findings) {
		return "not fully checked"
	} else if findings.HasErrors() {
		return "failed: " + diag.Plural(findings.Sorted().Count(diag.Error), "error")
	}
	return strings.Join(passed, "")
}
