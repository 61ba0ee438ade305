package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/pipeline"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
)

func generateCommand(r *reporter) *cobra.Command {
	var out string
	var check bool
	var tags []string
	cmd := &cobra.Command{
		Use:   "generate [PACKAGE...]",
		Short: "Turn Go API types into CRD bundles",
		Long: `Turn Go API types into CRD bundles: full for server-side apply, and minimal for plain kubectl apply.
Every CRD passes the API server's own validation before any file is written.
Without PACKAGE, the packages are those in crdpatch.yaml.`,
		Example: `  crdpatch generate ./api/...
  crdpatch generate --check`,
	}
	cmd.Flags().StringVar(&out, "out", "", `folder for all outputs (default: as configured, or "manifests")`)
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if a file is out of date")
	cmd.Flags().StringSliceVar(&tags, "tags", nil, "Go build tags, besides the configured ones")
	return r.reports(cmd, func(cmd *cobra.Command, packages []string) (result, error) {
		cfg, err := config.LoadDefault()
		if err != nil {
			return result{}, err
		}
		cfg.BuildTags = append(cfg.BuildTags, tags...)
		api, findings, err := pipeline.FromGo(cmd.Context(), cfg, packages)
		if api == nil {
			return result{findings: findings}, err
		}
		bundles, plan, findings, err := r.plan(cmd.Context(), api, out, findings)
		if err != nil || r.fails(findings) {
			return result{findings: findings}, err
		}
		return finish(cmd.Context(), plan, check, result{findings: findings, summary: pipeline.Summary(bundles)})
	})
}

// plan makes every output in memory. It adds to the findings so far, and stops at those that fail the run.
func (r *reporter) plan(ctx context.Context, api *pipeline.API, out string, findings diag.List) ([]pipeline.Bundle, output.Plan, diag.List, error) {
	bundles, more, err := api.Bundles(ctx, api.Config.Targets(out))
	if findings = append(findings, more...); err != nil || r.fails(findings) {
		return nil, output.Plan{}, findings, err
	}
	plan, more, err := api.Plan(ctx, bundles)
	return bundles, plan, append(findings, more...), err
}

// finish writes the plan, or only compares it with the disk.
func finish(ctx context.Context, plan output.Plan, check bool, res result) (result, error) {
	if !check {
		for _, path := range plan.Stale {
			res.summary = append(res.summary, path+": deleted, as it is no longer generated")
		}
		return res, plan.Write(ctx)
	}
	drift, err := plan.Check()
	res.findings, res.summary = append(res.findings, drift...), nil
	if len(drift) == 0 {
		res.summary = []string{diag.Plural(len(plan.Files), "file") + " up to date"}
	}
	return res, err
}
