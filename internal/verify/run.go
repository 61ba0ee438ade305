package verify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Request is one run.
type Request struct {
	// Bundles are the configured ones if there are none.
	Bundles []string
	Config  *config.Config
	Waivers *waiver.Set
	// ClientSide holds every bundle to the limit of plain kubectl apply.
	ClientSide bool
	Server     embedded.Options
	// Cluster, if set, takes the place of the embedded server: for a dry run with Apply, or for what is Installed.
	Cluster   *Cluster
	Installed bool
	Apply     ApplyOptions
}

// outcome is what one bundle gave, and how to sum that up if nothing failed.
type outcome struct {
	findings diag.List
	passed   string
}

// Run verifies the bundles side by side.
func Run(ctx context.Context, r Request) (report.Result, error) {
	cfg := *r.Config
	if r.Cluster != nil {
		r.Cluster.Conversion = cfg.Conversion
		cfg.Examples = nil // A CRD is never served from a dry run.
	}
	jobs, findings, err := plan(ctx, &cfg, r.Bundles)
	if err != nil {
		return report.Result{}, err
	}
	if r.Installed && len(r.Bundles) == 0 && len(jobs) > 1 {
		return report.Result{}, diag.Usagef("a cluster holds only one of the configured bundles: name it, such as %s",
			jobs[0].ref)
	}
	outcomes := make([]outcome, len(jobs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, j := range jobs {
		j.clientSide = j.clientSide || r.ClientSide
		group.Go(func() (err error) {
			outcomes[i], err = r.verify(ctx, j)
			return err
		})
	}
	err = group.Wait()

	result := report.Result{Findings: findings, Scope: r.scope()}
	for i, o := range outcomes {
		o.findings = r.Waivers.Filter(o.findings)
		result.Findings = append(result.Findings, o.findings...)
		result.Summary = append(result.Summary, jobs[i].ref+": "+o.verdict())
	}
	result.Incomplete = Incomplete(result.Findings)
	return result, err
}

func (r Request) scope() waiver.Scope {
	switch {
	case r.Installed:
		return waiver.Scope{Commands: []string{"verify --installed"}}
	case r.Cluster != nil:
		return waiver.Scope{Commands: []string{"verify --kubeconfig"}}
	case len(r.Bundles) > 0:
		return waiver.Scope{} // The examples may not have been read.
	}
	return waiver.Scope{Commands: []string{"verify"}}
}

func (o outcome) verdict() string {
	switch {
	case Incomplete(o.findings):
		return "not fully checked"
	case o.findings.HasErrors():
		return "failed: " + diag.Plural(o.findings.Sorted().Count(diag.Error), "error")
	}
	return o.passed
}

// verify gives each bundle an embedded server of its own, as bundles share the names of their CRDs.
func (r Request) verify(ctx context.Context, j job) (o outcome, err error) {
	started := sync.OnceValues(func() (*embedded.Server, error) { return embedded.Start(ctx, r.Server) })
	if r.Cluster == nil {
		go func() { _, _ = started() }() // While the bundle is read.
		defer func() {
			if server, startErr := started(); startErr == nil {
				err = errors.Join(err, server.Stop())
			}
		}()
	}
	crds, findings, err := bundle.Read(ctx, j.ref, bundle.ReadOptions{Stdin: os.Stdin})
	if err != nil {
		return outcome{}, err
	}
	if findings.HasErrors() {
		j.examples = nil // Each would complain of a CRD that is already reported.
	}
	if r.Cluster == nil {
		o, err = r.onEmbedded(ctx, j, crds, started)
	} else {
		o, err = r.onCluster(ctx, crds)
	}
	o.findings = append(findings, o.findings...)
	if err != nil || !j.clientSide {
		return o, err
	}
	oversized, err := ClientSide(crds)
	o.findings = append(o.findings, oversized...)
	return o, err
}

func (r Request) onEmbedded(
	ctx context.Context, j job, crds []*yamldoc.Document, started func() (*embedded.Server, error),
) (outcome, error) {
	compiler, err := rules.NewCompiler(r.Config.Kubernetes)
	if err != nil {
		return outcome{}, err
	}
	server, err := started()
	if err != nil {
		return outcome{}, err
	}
	whole := Bundle{Name: j.ref, CRDs: crds, Examples: j.examples}
	findings, err := Install(ctx, server, whole)
	if err != nil {
		return outcome{}, err
	}
	onTarget, err := OnTarget(ctx, compiler, crds, findings)

	apply := "kubectl apply --server-side"
	if j.clientSide {
		apply = "plain kubectl apply"
	}
	passed := fmt.Sprintf("ok for %s: %s", apply, diag.Plural(len(crds), "CRD"))
	assigned, _ := assignExamples(whole)
	examples := len(slices.Concat(slices.Collect(maps.Values(assigned))...))
	if len(j.examples) > 0 {
		passed += ", " + diag.Plural(examples, "example")
	}
	if others := len(j.examples) - examples; others > 0 {
		passed += ", " + diag.Number(others) + " of other kinds skipped"
	}
	lost, byWebhook := checkVersions(crds, assigned, r.Config.Conversion)
	if byWebhook != nil {
		passed += "; not checked, as that needs the webhook: conversion between the versions of " + diag.Some(byWebhook)
	}
	return outcome{slices.Concat(findings, onTarget, lost), passed}, err
}

func (r Request) onCluster(ctx context.Context, crds []*yamldoc.Document) (outcome, error) {
	count := diag.Plural(len(crds), "CRD")
	if r.Installed {
		objects, findings, err := r.Cluster.Installed(ctx, crds)
		return outcome{
			findings, fmt.Sprintf("installed on %s: %s, %s", r.Cluster.Address(), count,
				diag.Plural(objects, "stored object")),
		}, err
	}
	findings, err := r.Cluster.DryRun(ctx, crds, r.Apply)
	return outcome{findings, fmt.Sprintf("ok in a dry run on %s: %s", r.Cluster.Address(), count)}, err
}
