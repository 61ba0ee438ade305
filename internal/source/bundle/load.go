package bundle

import (
	"context"
	"slices"

	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// ReadAll is [Read] for any number of bundles, of which some may hold no CRD.
func ReadAll(ctx context.Context, opts ReadOptions, refs ...string) ([]*yamldoc.Document, diag.List, error) {
	type bundle struct {
		documents []*yamldoc.Document
		findings  diag.List
	}
	bundles := make([]bundle, len(refs))
	err := parallel.Each(ctx, "reading bundles", len(refs), func(i int) (err error) {
		if !slices.Contains(refs[:i], refs[i]) {
			bundles[i].documents, bundles[i].findings, err = Read(ctx, refs[i], opts)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	var documents []*yamldoc.Document
	var findings diag.List
	for _, b := range bundles {
		documents = append(documents, b.documents...)
		findings = append(findings, b.findings...)
	}
	documents, repeats := SelectCRDs(documents)
	if len(documents) > 0 {
		findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Code == CodeNoCRDs })
	}
	findings = append(findings, repeats...)
	if opts.Outlines && findings.HasErrors() && !slices.Contains(refs, yamldoc.Stdin) {
		opts.Outlines = false // For the right lines.
		return ReadAll(ctx, opts, refs...)
	}
	return documents, findings, nil
}

// Load is [ReadAll] with each CRD decoded into a graph. A CRD that cannot be decoded is a finding.
func Load(ctx context.Context, opts ReadOptions, refs ...string) ([]*schema.Unrolled, diag.List, error) {
	documents, findings, err := ReadAll(ctx, opts, refs...)
	if err != nil {
		return nil, nil, err
	}
	crds := make([]*schema.Unrolled, len(documents))
	problems := make([]diag.List, len(documents))
	err = parallel.Each(ctx, "decoding CRDs", len(documents), func(i int) error {
		crds[i], problems[i] = schema.Decode(documents[i].Value, documents[i].Position)
		return nil
	})
	crds = slices.DeleteFunc(crds, func(crd *schema.Unrolled) bool { return crd == nil })
	return crds, append(findings, slices.Concat(problems...)...), err
}
