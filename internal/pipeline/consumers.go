package pipeline

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/pkg/chart"
	"github.com/crdpatch/crdpatch/pkg/component"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/explain"
	"github.com/crdpatch/crdpatch/pkg/jsonschema"
	"github.com/crdpatch/crdpatch/pkg/output"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// consumers make the outputs beside the bundles. Each makes nothing if it is switched off. out is as for
// [config.Config.Folder].
var consumers = []func(a *API, ctx context.Context, out string) (Outputs, error){
	(*API).schemas, (*API).component, (*API).chart, (*API).reference,
}

func (a *API) schemas(_ context.Context, out string) (o Outputs, err error) {
	if !a.Config.Schemas.On() {
		return o, nil
	}
	dir := a.Config.Folder("schemas", a.Config.Schemas, out)
	schemas := jsonschema.New(a.CRDs, a.comment())
	files := schemas.Files()
	others, err := a.sweep(&o.Plan, dir, files, "*/*_*.json")
	if err != nil || len(files) == 0 {
		return o, err
	}
	o.Summary = []string{dir + ": " + diag.Plural(len(files), "editor schema")}

	var kinds []jsonschema.Kind
	for _, name := range others {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return o, err
		}
		if kind, err := jsonschema.KindOf(data); err == nil {
			kinds = append(kinds, kind)
		}
	}
	all := filepath.Join(dir, jsonschema.AllFile)
	if _, err := os.Stat(all); err == nil && kinds != nil {
		// It covers more than this run, and is as good as it was if the run changes nothing.
		if drift, err := o.Check(); err != nil || len(drift) == 0 {
			return o, err
		}
	}
	o.Files = append(o.Files, output.File{Path: all, Data: schemas.All(kinds)})
	return o, nil
}

func (a *API) component(_ context.Context, out string) (o Outputs, err error) {
	settings := a.Config.Kustomize
	if settings == nil || !settings.On() {
		return o, nil
	}
	dir := a.Config.Folder("kustomize", *settings, out)
	if a.isPart() {
		return leftAlone(dir), nil
	}
	files, findings, err := component.Files(a.CRDs, a.comment())
	if err == nil {
		o.Findings, o.Summary = findings, []string{dir + ": a kustomize Component"}
		_, err = a.sweep(&o.Plan, dir, files)
	}
	return o, err
}

func (a *API) chart(ctx context.Context, out string) (o Outputs, err error) {
	settings := a.Config.Chart
	if settings == nil || !settings.On() {
		return o, nil
	}
	target := config.Target{Name: "chart", Dir: a.Config.Folder("chart", settings.Output, out), LossExpected: true}
	if a.isPart() {
		return leftAlone(target.Dir), nil
	}
	kept := *a
	kept.CRDs = nil
	for _, crd := range a.CRDs {
		kept.CRDs = append(kept.CRDs, chart.Kept(crd))
	}
	if target.Budget, err = chart.Budget(ctx, kept.unrolled(), a.Config.FullBudget()); err != nil {
		o.Findings = diag.List{diag.Errorf(a.Config.Position("chart"), "too-large", "the chart cannot fit: %v", err).WithHint("split the API over several configurations")}
		return o, ctx.Err()
	}
	bundles, findings, err := kept.Bundles(ctx, []config.Target{target})
	if o.Findings = findings; err != nil || findings.HasErrors() {
		return o, err
	}
	var crds []*schema.CRD
	for _, fitted := range bundles[0].CRDs {
		crds = append(crds, fitted.CRD)
	}
	name, version := settings.Named(strings.ReplaceAll(crds[0].Spec.Group, ".", "-") + "-crds")
	files, err := chart.Chart{Name: name, Version: version, Comment: a.comment()}.Files(crds)
	if err == nil {
		o.Summary = summary(bundles)
		_, err = a.sweep(&o.Plan, target.Dir, files, chart.KindFiles...)
	}
	return o, err
}

func (a *API) reference(_ context.Context, out string) (o Outputs, err error) {
	if a.Config.Docs == "" {
		return o, nil
	}
	path := a.Config.OutputFile(a.Config.Docs, out, "reference.md")
	if a.isPart() {
		return leftAlone(path), nil
	}
	o.Files, o.Summary = []output.File{{Path: path, Data: explain.Reference(a.CRDs, a.comment())}}, []string{path + ": the reference"}
	return o, nil
}

// leftAlone is for an output that describes the whole API, in a run on a part of it.
func leftAlone(path string) Outputs {
	return Outputs{Summary: []string{path + ": left as it is, since this run covers only some of the packages"}}
}
