package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/verify"
	"github.com/crdpatch/crdpatch/pkg/verify/embedded"
)

func verifyCommand(out *reporter) *cobra.Command {
	var clientSide bool
	var server embedded.Options
	cmd := &cobra.Command{
		Use:   "verify [BUNDLE...]",
		Short: "Check that bundles install, on an API server inside this program",
		Long: `Apply each bundle as a strict server-side dry run, and then for real, to an API server and etcd that are
embedded in this program. No cluster is needed, and none is contacted.

A BUNDLE is a file, a folder, - for standard input, or a local or remote kustomization. With none, the bundles that
"crdpatch generate" writes are checked. Those must also accept the examples in crdpatch.yaml whole, and minimal must
fit plain "kubectl apply".`,
		Example: `  crdpatch verify
  crdpatch verify --client-side config/crd
  helm template chart | crdpatch verify -`,
	}
	cmd.Flags().BoolVar(&clientSide, "client-side", false, "hold every bundle to the size limit of plain kubectl apply")
	cmd.Flags().BoolVar(&server.Verbose, "verbose", false, "show the logs of the embedded server")
	return out.reports(cmd, func(cmd *cobra.Command, refs []string) (result, error) {
		// The server makes much short-lived garbage: this saves a fifth of the work, for half as much memory again.
		debug.SetGCPercent(200)
		cfg, err := config.LoadDefault()
		if err != nil {
			return result{}, err
		}
		jobs, findings, err := planVerify(cmd.Context(), cfg, refs)
		if err != nil {
			return result{}, err
		}
		results := make([]result, len(jobs))
		group, ctx := errgroup.WithContext(cmd.Context())
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, job := range jobs {
			job.clientSide = job.clientSide || clientSide
			group.Go(func() (err error) {
				results[i], err = job.run(ctx, cmd.InOrStdin(), server)
				return err
			})
		}
		err = group.Wait()
		total := result{findings: findings}
		for _, r := range results {
			total.findings, total.summary = append(total.findings, r.findings...), append(total.summary, r.summary...)
		}
		return total, err
	})
}

// run verifies one bundle on a server of its own, as bundles share the names of their CRDs.
func (j verifyJob) run(ctx context.Context, stdin io.Reader, opts embedded.Options) (_ result, err error) {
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
	findings = append(findings, verdicts...)
	apply := "kubectl apply --server-side"
	if j.clientSide {
		oversized, err := verify.ClientSide(crds)
		if err != nil {
			return result{}, err
		}
		findings, apply = append(findings, oversized...), "plain kubectl apply"
	}

	summary := fmt.Sprintf("%s: ok for %s: %s", j.ref, apply, diag.Plural(len(crds), "CRD"))
	if findings.HasErrors() {
		summary = fmt.Sprintf("%s: failed: %s", j.ref, diag.Plural(findings.Sorted().Count(diag.Error), "error"))
	} else if len(j.examples) > 0 {
		summary += ", " + diag.Plural(len(j.examples), "example")
	}
	return result{findings: findings, summary: []string{summary}}, nil
}
