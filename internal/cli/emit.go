package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/pipeline"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// destination is where generate and patch send their outputs.
type destination struct {
	out, bundle  string
	check, prune bool
	// input holds the documents that the CRDs were read from, if any.
	input []*yamldoc.Document
}

func (d *destination) addFlags(cmd *cobra.Command, outDefault string) {
	cmd.Flags().StringVar(&d.out, "out", "", "folder for all outputs, or - to print one bundle"+outDefault)
	cmd.Flags().StringVar(&d.bundle, "bundle", "", `with --out -, the bundle to print: "minimal" (the default) or "full"`)
	cmd.Flags().BoolVar(&d.check, "check", false, "write nothing, and fail if a file is out of date")
	cmd.Flags().BoolVar(&d.prune, "prune", false, "remove the CRDs and versions that this configuration no longer has")
}

func (r *reporter) checkDestination(d destination) error {
	if d.out != "-" && d.bundle != "" {
		return diag.Usagef("--bundle is for --out -; to write only one bundle, switch the other off in the configuration")
	}
	return r.checkStream(d.out, d.check)
}

func (r *reporter) checkStream(out string, check bool) error {
	if out == "-" && (check || r.format != "text") {
		return diag.Usagef("--out - prints the result, so it cannot be used with --check or --output: name a place with --out")
	}
	return nil
}

// emit makes every output in memory and then, unless a finding fails the run or allow refuses, sends it on.
func (r *reporter) emit(ctx context.Context, api *pipeline.API, d destination, findings diag.List, allow func(output.Plan) error) (result, error) {
	if d.out == "-" {
		return r.stream(ctx, api, d, findings)
	}
	api.Prune = d.prune
	outputs, err := api.Outputs(ctx, d.out)
	if err == nil && allow != nil && !d.check {
		err = allow(outputs.Plan)
	}
	if err != nil {
		return result{}, err
	}
	return r.finish(ctx, outputs, d.check, r.unwaived(append(findings, outputs.Findings...), api.Scope(outputs)))
}

// finish writes the outputs, or only compares them with the disk.
func (r *reporter) finish(ctx context.Context, outputs pipeline.Outputs, check bool, findings diag.List) (result, error) {
	res := result{findings: findings}
	if r.fails(res.findings) {
		return res, nil
	}
	if !check {
		res.summary = outputs.Summary
		for _, path := range outputs.Stale {
			res.summary = append(res.summary, path+": deleted, as it is no longer generated")
		}
		return res, outputs.Write(ctx)
	}
	drift, err := outputs.Check()
	if res.findings = append(res.findings, drift...); len(drift) == 0 {
		res.summary = []string{diag.Plural(len(outputs.Files), "file") + " up to date"}
	}
	return res, err
}

// stream prints one bundle. Everything else goes to standard error.
func (r *reporter) stream(ctx context.Context, api *pipeline.API, d destination, findings diag.List) (result, error) {
	name := d.bundle
	targets := api.Config.Targets("")
	if name == "" && len(targets) > 0 {
		// Minimal installs whichever way it is applied.
		name = targets[len(targets)-1].Name
	}
	i := slices.IndexFunc(targets, func(t config.Target) bool { return t.Name == name })
	if i < 0 {
		return result{}, diag.Usagef("--bundle is full or minimal, and must be switched on; not %q", name)
	}
	stream, outputs, err := api.Stream(ctx, targets[i], d.input)
	if findings = append(findings, outputs.Findings...); err != nil || r.fails(findings) {
		return result{findings: findings}, err
	}
	_, err = r.stdout.Write(stream)
	r.stdout = r.stderr
	return result{findings: findings, summary: outputs.Summary}, err
}
