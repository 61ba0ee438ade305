package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/render"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/fit"
	"github.com/crdpatch/crdpatch/pkg/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/validate"
)

// Bundles fits and checks every CRD for every target.
func (a *API) Bundles(ctx context.Context, targets []config.Target) ([]render.Bundle, diag.List, error) {
	return a.Fit(ctx, a.Unroll(a.CRDs), targets)
}

// Fit fits and checks unrolled CRDs for every target.
func (a *API) Fit(ctx context.Context, unrolled []*schema.CRD, targets []config.Target) ([]render.Bundle, diag.List, error) {
	compiler, err := rules.NewCompiler(a.Config.Kubernetes)
	if err != nil {
		return nil, nil, diag.Usagef("kubernetes: %v", err)
	}
	maker := &bundleMaker{API: a, compiler: compiler, checker: validate.NewChecker(compiler)}
	var jobs []func() diag.List
	bundles := make([]render.Bundle, len(targets))
	for i, target := range targets {
		bundles[i].Target = target
		for _, crd := range unrolled {
			if len(target.Kinds) == 0 || slices.ContainsFunc(target.Kinds, crd.Is) {
				fitted := &render.Fitted{}
				bundles[i].CRDs = append(bundles[i].CRDs, fitted)
				jobs = append(jobs, func() (findings diag.List) {
					*fitted, findings = maker.fit(ctx, crd, target)
					return findings
				})
			}
		}
	}
	findings := make([]diag.List, len(jobs))
	err = parallel.Each(ctx, "fitting and checking CRDs", len(jobs), func(i int) error {
		findings[i] = jobs[i]()
		return nil
	})
	return bundles, slices.Concat(findings...), err
}

// Unroll returns the CRDs as a bundle with no budget would have them.
func (a *API) Unroll(crds []*schema.CRD) []*schema.CRD {
	if a.Config.ItemDescriptions {
		return crdpatch.Unroll(crds)
	}
	return crdpatch.Unroll(crdpatch.DescribeListsOnce(crds))
}

type bundleMaker struct {
	*API
	compiler *rules.Compiler
	checker  *validate.Checker
}

func (m *bundleMaker) fit(ctx context.Context, unfitted *schema.CRD, target config.Target) (render.Fitted, diag.List) {
	at := unfitted.Position("metadata", "name")
	crd, report, err := fit.Fit(unfitted, target.Budget)
	if err != nil {
		return render.Fitted{}, diag.List{diag.Errorf(at, "too-large", "%s cannot fit in %s: %v", unfitted.Kind(), target.Name, err).
			WithHint("raise the bundle's budget, shrink those parts, or leave the kind out of the bundle")}
	}

	var findings diag.List
	if report.Size == report.Before {
		var applicable bool
		if crd, report, applicable = fit.KeepApplicable(crd); !applicable {
			findings = append(findings, diag.Warningf(at, "outgrows-apply", "with the checks that crdpatch adds, %s has %s bytes, too many for plain kubectl apply",
				crd.Kind(), diag.Number(report.Size)).About(crd.Resource(-1)).WithSubject("plain kubectl apply").
				WithHint("apply it with --server-side, or use the minimal bundle"))
		}
		report.Budget = target.Budget
	}
	if report.LostValidation() || hasRulesNotWritten(crd) {
		crd = crd.WithRoots(func(version int, root *schema.Node) *schema.Node {
			root, dropped := m.compiler.Settle(root, unfitted.Roots[version])
			for _, site := range dropped {
				// A transition rule of a dependency is meant for other places than this.
				if site.IsImported() && site.Uncorrelated {
					continue
				}
				report.LostRules++
				if target.LossExpected {
					continue
				}
				source := unfitted.SourceOf(version, site.Path, schema.RuleKey(site.Rule.Rule))
				f := diag.Warningf(source.Position, "rule-dropped", "%s: a rule is dropped %s", source.Label, site.WhyDropped()).
					About(unfitted.Resource(version)).WithPath(site.Path.String()).
					WithHint("the first such place is " + site.Path.String() + " in " + unfitted.Kind())
				if site.IsImported() && site.Error != "" {
					f.Severity = diag.Note
				}
				findings = append(findings, f)
			}
			return root
		})
		report.Size = crd.Size(schema.TextSizer())
	}
	if report.Size < report.Before && len(report.Opened) > 0 && !target.LossExpected {
		findings = append(findings, diag.Warningf(at, "fit-lost", "to fit %s in %s bytes, %s %s", crd.Kind(), diag.Number(target.Budget), target.Name, report.Validation()).
			About(crd.Resource(-1)).WithSubject("bytes, "+target.Name).
			WithHint(fmt.Sprintf("`crdpatch inspect` lists them; priority and depth, as markers or patches, choose what %s keeps", target.Name)))
	}

	return render.Fitted{CRD: crd, Report: report}, append(findings, m.checker.CRD(ctx, crd)...)
}

// hasRulesNotWritten reports whether unrolling copied a rule, crdpatch derived one from a Go type, or a
// dependency has one.
func hasRulesNotWritten(crd *schema.CRD) bool {
	found := false
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		for _, rule := range n.XValidations {
			found = found || n.Hints.Level > 0 || n.Origin.Derived(rule.Rule) || n.Origin.Marks[schema.RuleKey(rule.Rule)].Imported
		}
	}, crd.Roots...)
	return found
}
