package crdpatch

import (
	"context"
	"slices"

	"github.com/crdpatch/crdpatch/internal/check/crdcheck"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/passes"
	"github.com/crdpatch/crdpatch/internal/render"
	"github.com/crdpatch/crdpatch/internal/render/helm"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Bundle is a set of CRDs that are installed together. Each of its CRDs embeds a [schema.Unrolled].
type Bundle = render.Bundle

// Bundles returns the configured bundles in memory, with the findings that no waiver accepts.
func (a *API) Bundles(ctx context.Context) ([]Bundle, diag.List, error) {
	p, err := a.process(ctx)
	if err != nil {
		return nil, nil, err
	}
	s, err := newStages(a.config)
	if err != nil {
		return nil, nil, err
	}
	bundles, findings, err := s.Fit(ctx, s.Unroll(p.crds), a.config.Targets(""))
	return bundles, waiver.NewSet(a.config.Waivers).Filter(append(p.findings, findings...)), err
}

func newStages(cfg *Config) (stages, error) {
	compiler, err := rules.NewCompiler(cfg.Kubernetes)
	if err != nil {
		return stages{}, diag.Usagef("kubernetes: %v", err)
	}
	return stages{config: cfg, compiler: compiler, checker: crdcheck.NewChecker(compiler)}, nil
}

// Fit makes every CRD of every target, in parallel.
func (s stages) Fit(
	ctx context.Context, unrolled []*schema.Unrolled, targets []config.Target,
) ([]Bundle, diag.List, error) {
	var all []*passes.Fitted
	bundles := make([]Bundle, len(targets))
	for i, target := range targets {
		bundles[i].Target = target
		for _, crd := range unrolled {
			if len(target.Kinds) == 0 || slices.ContainsFunc(target.Kinds, crd.Is) {
				fitted := &passes.Fitted{Unfitted: crd, Bundle: target}
				fitted.Bundle.Budget = target.BudgetOf(&crd.CRD)
				if target.Helm != nil {
					fitted.Unfitted = &schema.Unrolled{CRD: *helm.ForRelease(&crd.CRD)}
				}
				bundles[i].CRDs = append(bundles[i].CRDs, fitted)
			}
		}
		all = append(all, bundles[i].CRDs...)
	}
	findings := make([]diag.List, len(all))
	err := parallel.Each(ctx, "fitting and checking CRDs", len(all), func(i int) error {
		*all[i], findings[i] = s.fit(ctx, all[i].Unfitted, all[i].Bundle)
		return nil
	})
	return bundles, slices.Concat(findings...), err
}
