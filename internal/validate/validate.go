// Package validate checks files of resources offline.
package validate

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Request is one run.
type Request struct {
	Paths, CRDs, Old []string
	Waivers          *waiver.Set
	Config           *config.Config
}

// Paths checks the resources in files and folders.
func Paths(ctx context.Context, r Request) (report.Result, error) {
	paths := r.Paths
	bundles := r.CRDs
	oldPaths := r.Old
	if len(bundles) == 0 {
		return report.Result{}, diag.Usagef("validate needs --crds BUNDLE, such as --crds manifests/full")
	}
	if all := slices.Concat(bundles, oldPaths, paths); slices.Contains(all[slices.Index(all, yamldoc.Stdin)+1:],
		yamldoc.Stdin) {
		return report.Result{}, diag.Usagef("standard input can be read only once")
	}
	crds, inCRDs, err := bundle.Load(ctx, bundle.ReadOptions{Stdin: os.Stdin}, bundles...)
	if err != nil || len(crds) == 0 {
		return report.Result{Findings: inCRDs}, err
	}
	old, inOld, err := yamldoc.Read(ctx, oldPaths, os.Stdin)
	if err != nil {
		return report.Result{Findings: inCRDs}, err
	}

	run := NewRun(crds, old)
	res := report.Result{}
	run.Waivers = r.Waivers
	run.Conversion = r.Config.Conversion
	inFiles, err := yamldoc.ReadInBatches(ctx, paths, os.Stdin, func(documents []*yamldoc.Document) error {
		for _, d := range documents {
			res.Files = append(res.Files, d.File)
		}
		findings, err := run.Check(ctx, documents)
		res.Findings = append(res.Findings, findings...)
		return err
	})
	if err != nil {
		return report.Result{Findings: inCRDs}, err
	}
	tally := run.Tally
	res.Findings = slices.Concat(inCRDs, inFiles, inOld, res.Findings)
	res.Details = map[string]any{"documents": tally}
	line := fmt.Sprintf("%s checked, %s invalid, %s of other kinds skipped", diag.Plural(tally.Checked, "resource"),
		diag.Number(tally.Invalid), diag.Number(tally.Skipped))
	switch {
	case tally.Checked == 0 && !inFiles.HasErrors():
		res.Findings = append(res.Findings, diag.Errorf(diag.Position{}, "nothing-checked",
			"found no resource of the bundle's kinds in %s", diag.Plural(tally.Skipped, "document")).
			WithHint("check the paths and --crds; a folder is searched for .yaml, .yml and .json files"))
	case oldPaths != nil && tally.Updates == 0:
		res.Findings = append(res.Findings, diag.Warningf(diag.Position{}, "no-update",
			"no old object has the kind, namespace and name of a resource, so all were checked as creates"))
	case oldPaths != nil:
		line += fmt.Sprintf("; %s checked as updates", diag.Number(tally.Updates))
	}
	res.Summary = []string{line}
	res.Scope = waiver.Scope{Commands: []string{"validate"}, Resources: run.Resources()}
	return res, nil
}
