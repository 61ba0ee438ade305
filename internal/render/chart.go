package render

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/pkg/chart"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// helmChart installs and upgrades the CRDs.
type helmChart struct{}

func (helmChart) Render(ctx context.Context, api *API) (Result, error) {
	settings := api.Config.Chart
	if settings == nil || !settings.On() {
		return Result{}, nil
	}
	target := config.Target{Name: "chart", Dir: api.Config.Folder("chart", settings.Output, api.Out), LossExpected: true}
	result := Result{wholeAPI: target.Dir}
	var crds []*schema.CRD
	for _, crd := range api.CRDs {
		crds = append(crds, chart.Kept(crd))
	}
	unrolled := api.Unroll(crds)
	budget, err := chart.Budget(ctx, unrolled, api.Config.FullBudget())
	if err != nil {
		result.Findings = diag.List{diag.Errorf(api.Config.Position("chart"), "too-large", "the chart cannot fit: %v", err).
			WithHint("split the API over several configurations")}
		return result, ctx.Err()
	}
	target.Budget = budget
	made, findings, err := api.Fit(ctx, unrolled, []config.Target{target})
	result.Findings = findings
	if err != nil || findings.HasErrors() {
		return result, err
	}

	name, version := settings.Named(strings.ReplaceAll(crds[0].Spec.Group, ".", "-") + "-crds")
	files, err := chart.Chart{Name: name, Version: version, Comment: api.comment(target.Dir)}.Files(made[0].crds())
	if err != nil {
		return result, err
	}
	result.Summary = Summary(made)
	result.addFiles(target.Dir, files)
	_, err = result.sweep(api, output.Place{
		Dir: target.Dir, Patterns: []string{chart.DefinitionFiles}, Read: readDefinitions, CRDs: made[0].crds(), Files: result.Files,
	})
	for _, definition := range result.Stale {
		result.Stale = append(result.Stale, filepath.Join(target.Dir, chart.TemplateOf(definition)))
	}
	return result, err
}
