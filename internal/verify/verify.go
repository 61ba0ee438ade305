// Package verify asks a real API server whether CRDs install, and whether they then keep example resources whole.
//
// A [Cluster] is only read and sent dry runs, so it can be any. [Install] writes, and so takes only an embedded server.
// [ClientSide] needs no server.
package verify

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/internal/progress"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The codes of the findings about a bundle itself.
const (
	CodeCRDRefused      = "crd-refused"
	CodeTooLarge        = "too-large"
	CodeClientSideLimit = "client-side-limit"
	CodeNameConflict    = "name-conflict"
	CodeServerWarning   = "server-warning"
	CodeExampleRefused  = "example-refused"
	CodeExampleLost     = "example-field-lost"
	CodeExampleUnserved = "example-not-served"
)

// Bundle is a set of CRDs, and the resources that they must accept whole.
type Bundle struct {
	// Name stands for the bundle in messages about examples.
	Name     string
	CRDs     []*yamldoc.Document
	Examples []*yamldoc.Document
}

// Install applies each CRD as a strict server-side dry run, then stores each that passed, and creates the examples
// under it. The server must hold no CRDs yet.
func Install(ctx context.Context, server *embedded.Server, bundle Bundle) (diag.List, error) {
	c, err := newClient(server.Config())
	if err != nil {
		return nil, err
	}
	// Names are claimed in the bundle's order, so that a conflict always falls on the same CRD.
	turns := make([]chan struct{}, len(bundle.CRDs)+1)
	for i := range turns {
		turns[i] = make(chan struct{})
	}
	close(turns[0])
	examples, unserved := assignExamples(bundle)

	findings, err := inParallel(ctx, len(bundle.CRDs), func(ctx context.Context, i int) (diag.List, error) {
		crd := bundle.CRDs[i]
		applied, findings, err := c.dryRun(ctx, crd)
		passes := func(more diag.List, failure error) bool {
			findings = append(findings, more...)
			err = failure
			return err == nil && !findings.HasErrors()
		}
		<-turns[i]
		claimed := passes(nil, err) && passes(c.claimNames(ctx, crd))
		close(turns[i+1])
		if claimed && passes(c.store(ctx, server, crd, *applied)) {
			passes(c.createExamples(ctx, bundle.Name, crd, examples[crd]))
		}
		return about(crd, findings), err
	})
	return append(findings, unserved...), err
}

// about gives a CRD's kind to the findings that name none.
func about(crd *yamldoc.Document, findings diag.List) diag.List {
	for i := range findings {
		if findings[i].Kind == "" {
			findings[i].Resource = diag.Resource{
				Group: crd.Text("spec", "group"), Kind: crd.Text("spec", "names", "kind"),
			}
		}
	}
	return findings
}

// inParallel starts the jobs 0 to count-1 in order, and joins their findings.
func inParallel(
	ctx context.Context, count int, job func(ctx context.Context, i int) (diag.List, error),
) (diag.List, error) {
	findings := make([]diag.List, count)
	task := progress.Begin(ctx, "verifying CRDs", count)
	defer task.End()
	group, ctx := errgroup.WithContext(ctx)
	// More than the processors, since a job also waits for controllers and locks.
	group.SetLimit(2 * runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() (err error) {
			defer task.Advance(1)
			findings[i], err = job(ctx, i)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(findings...), err
}
