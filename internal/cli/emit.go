package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// destination is where generate and patch send their outputs.
type destination struct {
	crdpatch.PlanOptions
	bundle  string
	check   bool
	verbose bool
}

func (d *destination) addFlags(cmd *cobra.Command, outDefault string) {
	cmd.Flags().StringVar(&d.Out, "out", "", "folder for all outputs, or - to print one bundle"+outDefault)
	cmd.Flags().StringVar(&d.bundle, "bundle", "", `with --out -, the bundle to print (default "minimal")`)
	cmd.Flags().BoolVar(&d.check, "check", false, "write nothing, and fail if a file is out of date")
	cmd.Flags().BoolVarP(&d.verbose, "verbose", "v", false, "print each CRD's size, and what was removed to fit it")
	cmd.Flags().BoolVar(&d.Prune, "prune", false, "remove the CRDs and versions that this configuration no longer has")
}

func (r *reporter) checkDestination(d destination) error {
	switch {
	case d.Out != "-" && d.bundle != "":
		return diag.Usagef("--bundle is for --out -; to write only one bundle, switch the other off in the configuration")
	case d.Out == "-" && (d.check || r.format != "text"):
		return diag.Usagef("--out - prints the result, so it cannot be used with --check or --output: name a place with --out")
	}
	return nil
}

// emit makes every output in memory and then, unless a finding fails the run, sends it on.
func (r *reporter) emit(ctx context.Context, api *crdpatch.API, d destination) (report.Result, error) {
	if d.Out == "-" {
		return r.stream(ctx, api, d)
	}
	plan, err := api.Plan(ctx, d.PlanOptions)
	if err != nil {
		return report.Result{}, err
	}
	res := report.Result{Findings: plan.Findings, Strict: r.strict}
	switch {
	case res.Failed():
		return res, nil
	case d.check:
		return withDrift(res, plan.Plan)
	}
	res.Summary = d.summary(plan)
	for _, path := range plan.Stale {
		res.Summary = append(res.Summary, path+": deleted, as it is no longer generated")
	}
	return res, plan.Write(ctx)
}

// withDrift adds the outcome of --check.
func withDrift(res report.Result, plan output.Plan) (report.Result, error) {
	drift, err := plan.Check()
	res.Findings = append(res.Findings, drift...)
	if len(drift) == 0 {
		res.Summary = []string{diag.Plural(len(plan.Files), "file") + " up to date"}
	}
	return res, err
}

// stream prints one bundle. Everything else goes to standard error.
func (r *reporter) stream(ctx context.Context, api *crdpatch.API, d destination) (report.Result, error) {
	plan, err := api.Stream(ctx, d.bundle)
	if err != nil {
		return report.Result{}, err
	}
	res := report.Result{Findings: plan.Findings, Strict: r.strict}
	if res.Failed() {
		return res, nil
	}
	res.Summary = d.summary(plan)
	_, err = r.stdout.Write(plan.Files[0].Data)
	r.stdout = r.stderr
	return res, err
}

func (d destination) summary(plan *crdpatch.Plan) []string {
	if d.verbose {
		return append(plan.Details, plan.Summary...)
	}
	return plan.Summary
}
