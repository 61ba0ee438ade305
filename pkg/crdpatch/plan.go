package crdpatch

import (
	"context"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/render"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// PlanOptions are the choices that a configuration does not hold.
type PlanOptions struct {
	// Out, if set, is the folder for all outputs, in place of the configured ones.
	Out string
	// Prune lets a CRD or a version leave an output.
	Prune bool
}

// Plan is what a run would do, all of it made and checked in memory.
type Plan struct {
	// Plan has Files, each with a Path and its Data, and the paths of the Stale files to delete.
	output.Plan
	// Findings are those that no waiver accepts.
	Findings diag.List
	// Summary has a line for each output. Details has one for each CRD of each bundle, with what fitting gave up.
	Summary, Details []string
}

// Plan makes every output that the configuration asks for. It fails if one would replace an input, or a file of the
// user's.
func (a *API) Plan(ctx context.Context, opts PlanOptions) (*Plan, error) {
	if opts.Prune && a.coverage == output.SomePackages {
		return nil, diag.Usagef("--prune needs a run on all the packages of the configuration: name none")
	}
	plan, err := a.plan(ctx, opts, a.unusedWaiverScope(), render.All)
	if err != nil {
		return nil, err
	}
	if err := a.input.protect(plan.Files); err != nil {
		return nil, err
	}
	return plan, plan.Protect()
}

// Stream plans one bundle as a single file without a path. An empty name is that of the bundle that is easiest to
// install. If the CRDs came from files, the other documents there pass through, in order.
func (a *API) Stream(ctx context.Context, bundleName string) (*Plan, error) {
	target, err := a.config.Target(bundleName)
	if err != nil {
		return nil, err
	}
	return a.plan(ctx, PlanOptions{}, waiver.Scope{},
		func(ctx context.Context, api *render.API) (render.Result, error) {
			return render.Stream(ctx, api, target, a.input.inOrder())
		})
}

type renderer func(context.Context, *render.API) (render.Result, error)

func (a *API) plan(ctx context.Context, opts PlanOptions, scope waiver.Scope, outputs renderer) (*Plan, error) {
	p, err := a.process(ctx)
	if err != nil {
		return nil, err
	}
	waivers := waiver.NewSet(a.config.Waivers)
	if len(p.crds) == 0 {
		return &Plan{Findings: waivers.Filter(p.findings)}, nil
	}
	s, err := newStages(a.config)
	if err != nil {
		return nil, err
	}
	run := &output.Run{
		ConfigFile: a.config.File, Coverage: a.coverage, HasPackage: a.hasPackage, CRDs: p.crds, Prune: opts.Prune,
	}
	result, err := outputs(ctx, &render.API{Run: run, Config: a.config, Out: opts.Out, Fitter: s})
	if err != nil {
		return nil, err
	}
	plan := &Plan{Plan: result.Plan, Summary: append(p.repaired, result.Summary...), Details: result.Details}
	plan.Findings = waivers.Filter(append(p.findings, result.Findings...))
	if !result.Findings.HasErrors() {
		plan.Findings = append(plan.Findings, waivers.Unused(scope)...)
	}
	return plan, nil
}

func (a *API) unusedWaiverScope() waiver.Scope {
	switch a.coverage {
	case output.SomePackages:
		return waiver.Scope{}
	case output.InputFiles:
		return waiver.Scope{Commands: []string{"patch"}}
	default:
		return waiver.Scope{Commands: []string{"generate"}}
	}
}

// Write carries out the plan. It writes nothing if a finding is an error.
func (p *Plan) Write(ctx context.Context) error {
	if p.Findings.HasErrors() {
		return &diag.UsageError{Findings: p.Findings.Sorted()}
	}
	return p.Plan.Write(ctx)
}
