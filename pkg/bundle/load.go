package bundle

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// Load is [Read] for any number of bundles, with each CRD decoded into a graph. A CRD that cannot be decoded is a
// finding. Of several refs, some may hold no CRD.
func Load(ctx context.Context, opts ReadOptions, refs ...string) ([]*schema.CRD, diag.List, error) {
	type bundle struct {
		documents []*yamldoc.Document
		findings  diag.List
	}
	bundles := make([]bundle, len(refs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, ref := range refs {
		group.Go(func() (err error) {
			if !slices.Contains(refs[:i], ref) {
				bundles[i].documents, bundles[i].findings, err = Read(ctx, ref, opts)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	var documents []*yamldoc.Document
	var findings diag.List
	for _, b := range bundles {
		documents, findings = append(documents, b.documents...), append(findings, b.findings...)
	}
	documents, repeats := SelectCRDs(documents)
	if len(documents) > 0 {
		findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Code == CodeNoCRDs })
	}

	crds, problems := make([]*schema.CRD, len(documents)), make([]diag.List, len(documents))
	for i, document := range documents {
		group.Go(func() error {
			crds[i], problems[i] = schema.Decode(document.Value, document.Position)
			return nil
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(crds, func(crd *schema.CRD) bool { return crd == nil }), slices.Concat(findings, repeats, slices.Concat(problems...)), err
}
