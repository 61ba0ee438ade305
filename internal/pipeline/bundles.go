package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/fit"
	"github.com/crdpatch/crdpatch/pkg/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/validate"
)

// Bundle is the CRDs of one target.
type Bundle struct {
	config.Target
	CRDs []*Fitted
}

// Fitted is a CRD that is within its budget and that the server accepts.
type Fitted struct {
	*schema.CRD
	Report   fit.Report
	findings diag.List
}

// Bundles fits and checks every CRD for every target.
func (a *API) Bundles(ctx context.Context, targets []config.Target) ([]Bundle, diag.List, error) {
	compiler, err := rules.NewCompiler(a.Config.Kubernetes)
	if err != nil {
		return nil, nil, diag.Usagef("kubernetes: %v", err)
	}
	maker := &bundleMaker{API: a, compiler: compiler, checker: validate.NewChecker(compiler)}
	var jobs []func()
	unrolled := a.unrolled()
	bundles := make([]Bundle, len(targets))
	for i, target := range targets {
		bundles[i].Target = target
		for _, crd := range unrolled {
			if len(target.Kinds) == 0 || slices.ContainsFunc(target.Kinds, crd.Is) {
				fitted := &Fitted{}
				bundles[i].CRDs = append(bundles[i].CRDs, fitted)
				jobs = append(jobs, func() { *fitted = maker.fit(ctx, crd, target) })
			}
		}
	}
	if err := parallel.Each(ctx, "fitting and checking CRDs", len(jobs), func(i int) error {
		jobs[i]()
		return nil
	}); err != nil {
		return nil, nil, err
	}

	var findings diag.List
	for _, bundle := range bundles {
		for _, fitted := range bundle.CRDs {
			findings = append(findings, fitted.findings...)
		}
	}
	return bundles, findings, nil
}

// unrolled returns the CRDs as a bundle with no budget would have them.
func (a *API) unrolled() []*schema.CRD {
	if a.Config.ItemDescriptions {
		return crdpatch.Unroll(a.CRDs)
	}
	return crdpatch.Unroll(crdpatch.DescribeListsOnce(a.CRDs))
}

type bundleMaker struct {
	*API
	compiler *rules.Compiler
	checker  *validate.Checker
}

func (m *bundleMaker) fit(ctx context.Context, unfitted *schema.CRD, target config.Target) Fitted {
	at := unfitted.Position("metadata", "name")
	crd, report, err := fit.Fit(unfitted, target.Budget)
	if err != nil {
		return Fitted{findings: diag.List{diag.Errorf(at, "too-large", "%s cannot fit in %s: %v", unfitted.Kind(), target.Name, err).
			WithHint("raise the bundle's budget, shrink those parts, or leave the kind out of the bundle")}}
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
				report.Lost.Rules++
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

	return Fitted{crd, report, append(findings, m.checker.CRD(ctx, crd)...)}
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
