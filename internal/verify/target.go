package verify

import (
	"context"
	"slices"

	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// OnTarget reports what an older release of Kubernetes refuses in the CRDs that the embedded server has no finding for.
func OnTarget(
	ctx context.Context, compiler *rules.Compiler, crds []*yamldoc.Document, known diag.List,
) (diag.List, error) {
	findings := make([]diag.List, len(crds))
	err := parallel.Each(ctx, "checking CRDs for the target release", len(crds), func(i int) error {
		crd, _ := schema.Decode(crds[i].Value, crds[i].Position)
		isRefused := func(f diag.Finding) bool {
			return f.Code != CodeExampleRefused && f.Severity == diag.Error && f.Resource == crd.Resource(-1)
		}
		if crd != nil && !slices.ContainsFunc(known, isRefused) {
			findings[i] = append(compiler.Findings(crd), compiler.FieldFindings(crd)...)
		}
		return nil
	})
	return slices.Concat(findings...), err
}
