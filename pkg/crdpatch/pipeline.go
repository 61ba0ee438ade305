package crdpatch

import (
	"context"

	"github.com/crdpatch/crdpatch/internal/check/crdcheck"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/passes"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Pass is one change to the CRDs, or one check of them.
type Pass struct {
	// Name is also the code of a finding that the pass reports without one.
	Name string
	// Doc says in one sentence what the pass does.
	Doc string
	// Run returns the changed CRDs. It must not change its input: [schema.Rewrite] makes edited copies.
	Run func(crds []*schema.CRD, report func(diag.Finding)) []*schema.CRD
}

// This file has the whole order of stages:
//
//	load ─ graphPasses ─┬─ unroll ─ bundlePasses ─ the server's checks ─ bundles, Helm chart
//	                    └─ editor schemas, kustomize Component, reference

// repairs are the passes that crdpatch.yaml can switch off.
var repairs = []passes.Pass{passes.FreeForm, passes.NestedMetadata, passes.EmptyBytes, passes.NilInStatus}

// graphPasses make the CRDs that every output starts from.
func (a *API) graphPasses() []passes.Pass {
	all := []passes.Pass{passes.SkipKinds(a.config.SkipKinds), passes.StandIns(a.patches), passes.EnumMarkers(a.config)}
	all = append(all, repairs...)
	all = append(all,
		passes.Patches(a.patches),
		passes.ShortenDescriptions(a.config.MaxDescriptionLength),
		passes.Labels(a.config.Labels, a.config.Annotations),
		passes.Conversion(a.config.Conversion),
		passes.EditCRDs(a.patches),
	)
	for _, own := range a.Passes {
		all = append(all, passes.Pass(own))
	}
	lostField := diag.Error
	if a.coverage == output.InputFiles {
		lostField = diag.Warning // The CRD is someone else's.
	}
	return append(all, passes.CheckGoTypes, passes.CheckPaths, passes.CheckVersions(a.config.Conversion, lostField))
}

// bundlePasses make one CRD of one bundle.
func bundlePasses(compiler *rules.Compiler) []passes.BundlePass {
	return []passes.BundlePass{passes.DropDescriptions, passes.Fit, passes.PlainApply, passes.DropRules(compiler)}
}

// stages runs the stages after the graph passes, for the outputs that need them.
type stages struct {
	config   *Config
	compiler *rules.Compiler
	checker  *crdcheck.Checker
}

// Unroll returns the CRDs as a bundle with no budget would have them.
func (s stages) Unroll(crds []*schema.CRD) []*schema.Unrolled {
	if !s.config.ItemDescriptions {
		crds = passes.ListDescriptions.Run(crds, nil)
	}
	return passes.Unroll.Run(crds, nil)
}

// fit takes one CRD through the bundle passes and the server's checks.
func (s stages) fit(ctx context.Context, unrolled *schema.Unrolled, bundle config.Target) (passes.Fitted, diag.List) {
	var findings diag.List
	report := func(f diag.Finding) { findings = append(findings, f) }
	crd := passes.Fitted{Unrolled: unrolled, Unfitted: unrolled, Bundle: bundle}
	for _, pass := range bundlePasses(s.compiler) {
		crd = pass.Run(crd, report)
		if crd.Unrolled == nil {
			return crd, findings
		}
	}
	return crd, append(findings, s.checker.CRD(ctx, crd.Unrolled)...)
}
