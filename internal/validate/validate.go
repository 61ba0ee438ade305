// Package validate checks files, folders and kustomizations of resources offline.
package validate

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/kustomization"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Request is one run.
type Request struct {
	// CRDs are those of the configuration if there are none.
	Paths, CRDs, Old []string
	// Exclude holds patterns of the paths to leave out.
	Exclude []string
	Apply   Apply
	// RequireCRDs makes an error of each object that nothing checks.
	RequireCRDs bool
	// RemoteBases lets kustomize fetch.
	RemoteBases bool
	Waivers     *waiver.Set
	Config      *config.Config
}

// Paths checks the resources in files and folders.
func Paths(ctx context.Context, r Request) (report.Result, error) {
	if len(r.CRDs) == 0 {
		for _, ref := range r.Config.CRDs {
			if !kustomization.IsRemote(ref) {
				ref = r.Config.Resolve(ref)
			}
			r.CRDs = append(r.CRDs, ref)
		}
	}
	all := slices.Concat(r.CRDs, r.Old, r.Paths)
	if slices.Contains(all[slices.Index(all, yamldoc.Stdin)+1:], yamldoc.Stdin) {
		return report.Result{}, diag.Usagef("standard input can be read only once")
	}
	crds, inCRDs, err := bundle.ReadAll(ctx, bundle.ReadOptions{Stdin: os.Stdin, Outlines: true}, r.CRDs...)
	if err != nil || len(crds) == 0 && len(r.CRDs) > 0 {
		return report.Result{Findings: inCRDs}, err
	}
	run, err := newRun(r, crds)
	if err != nil {
		return report.Result{}, err
	}
	var inOld diag.List
	run.old, inOld, err = r.readOld(ctx)
	if err != nil {
		return report.Result{}, err
	}
	reader := treeReader{Request: r, use: func(inputs []input) error { return run.add(ctx, inputs) }}
	err = reader.read(ctx, r.Paths)
	if err == nil {
		err = run.finish(ctx)
	}
	if err != nil {
		return report.Result{}, err
	}
	run.findings = slices.Concat(inCRDs, inOld, reader.findings, run.findings)
	return run.result(&reader), nil
}

func (r *run) result(reader *treeReader) report.Result {
	r.SkippedKinds = append([]skippedKind{}, r.SkippedKinds...)
	r.SkippedPaths = append([]skippedPath{}, reader.skipped...)
	switch {
	case r.Checked == 0 && !r.findings.HasErrors():
		r.findings = append(r.findings,
			diag.Errorf(diag.Position{}, "nothing-checked", "found no resource of a known kind in %s",
				diag.Plural(r.Skipped+r.Ignored, "document")).
				WithHint("check the paths and --crds; a folder is searched for .yaml, .yml and .json files"))
	case r.Old != nil && r.Updates == 0:
		r.findings = append(r.findings, diag.Warningf(diag.Position{}, "no-update",
			"no old object has the kind, namespace and name of a resource, so all were checked as creates"))
	}
	for _, k := range r.SkippedKinds {
		r.resources[diag.Resource{Group: k.Group, Kind: k.Kind}] = true
	}
	return report.Result{
		Findings: r.findings, Files: reader.files, Summary: []string{r.headline()}, Skipped: r.skipped(),
		Details: map[string]any{"documents": r.tally},
		Scope: waiver.Scope{
			Commands: []string{"validate"}, Resources: slices.AppendSeq([]diag.Resource{}, maps.Keys(r.resources)),
		},
	}
}
