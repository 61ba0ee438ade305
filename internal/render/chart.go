package render

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/render/helm"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// helmChart installs and upgrades the CRDs.
type helmChart struct{}

func (helmChart) Render(ctx context.Context, api *API) (Result, error) {
	settings := api.Config.Chart
	if settings == nil || !settings.On() {
		return Result{}, nil
	}
	target := config.Target{Name: "chart", LossExpected: true}
	target.Dir = api.Config.Folder("chart", settings.Output, api.Out)
	result := Result{wholeAPI: target.Dir}
	var crds []*schema.CRD
	for _, crd := range api.CRDs {
		crds = append(crds, helm.ForRelease(crd))
	}
	unrolled := api.Unroll(crds)
	budget, err := helm.Budget(ctx, unrolled, api.Config.FullBudget())
	if err != nil {
		result.Findings = diag.List{diag.Errorf(api.Config.Position("chart"), "too-large", "the chart cannot fit: %v",
			err).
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
	files, err := helm.Chart{Name: name, Version: version, Comment: api.comment(target.Dir)}.Files(made[0].unrolled())
	if err != nil {
		return result, err
	}
	result.summarise(made)
	result.addFiles(target.Dir, files)
	_, err = result.sweep(api, output.Place{
		Dir: target.Dir, Patterns: []string{helm.DefinitionFiles}, Read: readDefinitions, CRDs: made[0].crds(),
		Files: result.Files,
	})
	for _, definition := range result.Stale {
		result.Stale = append(result.Stale, filepath.Join(target.Dir, helm.TemplateOf(definition)))
	}
	return result, err
}
