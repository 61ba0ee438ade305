// Package adopt works out the configuration under which crdpatch writes the CRDs that a project already ships.
package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Request is one run of init.
type Request struct {
	// File is the configuration to write.
	File string
	// Packages and From, which names the files and folders of the shipped CRDs, are looked for if they are empty.
	Packages, From []string
}

// adoption is the work in progress.
type adoption struct {
	api *crdpatch.API
	cfg *config.Config
	// folders hold only the CRDs of our kinds.
	folders []folder
	// shipped has the CRD to reproduce, by the name of the one from Go.
	shipped map[string]*schema.Unrolled
	// fixes counts the places that crdpatch changes on purpose.
	fixes map[fix]int
	// misses are what the configuration does not reproduce, and notes what else the user should know.
	misses diag.List
	notes  []string
}

// Run writes the configuration, and no other file.
func Run(ctx context.Context, r Request) (report.Result, error) {
	if _, err := os.Lstat(r.File); err == nil {
		return report.Result{}, diag.Usagef("%s exists already: to start afresh, move it away", r.File)
	}
	project, err := discover(ctx, r)
	if err != nil {
		return report.Result{}, err
	}
	folders, findings, err := readFolders(ctx, project.from)
	if err != nil || findings.HasErrors() {
		return report.Result{Findings: findings}, err
	}

	a := &adoption{cfg: &config.Config{File: r.File}}
	for _, pattern := range project.packages {
		a.cfg.Packages = append(a.cfg.Packages, a.packagePattern(pattern))
	}
	if project.samples != "" {
		a.cfg.Examples = []string{a.relative(project.samples)}
	}
	a.api, err = crdpatch.FromGo(ctx, a.cfg)
	if err != nil {
		return report.Result{}, err
	}
	crds, findings, err := a.api.CRDs(ctx)
	if err != nil || len(crds) == 0 || slices.ContainsFunc(findings, func(f diag.Finding) bool {
		return f.Code == "go-compile"
	}) {
		return report.Result{Findings: findings}, err
	}
	if len(folders) > 0 {
		if err := a.reproduce(ctx, crds, folders); err != nil {
			return report.Result{}, err
		}
	}
	text, remaining, err := a.finish(ctx)
	if err != nil {
		return report.Result{}, err
	}
	result := report.Result{Findings: append(a.misses, remaining...), Summary: a.summary(project, len(crds))}
	return result, writeNew(r.File, text)
}

// reproduce fills in the configuration. Settings come first, so that patches have less to do.
func (a *adoption) reproduce(ctx context.Context, crds []*schema.CRD, folders []folder) error {
	if err := a.match(crds, folders); err != nil {
		return err
	}
	crds = slices.DeleteFunc(slices.Clone(crds), func(crd *schema.CRD) bool { return a.shipped[crd.Meta.Name] == nil })
	a.chooseBundles()
	a.chooseHeader()
	a.chooseSchemaSettings(crds)
	if err := a.patchSchemas(ctx); err != nil {
		return err
	}
	a.patchFrames(crds)
	return a.chooseBudgets(ctx)
}

// finish adds the waivers, and returns the file with what generate would still report under it.
func (a *adoption) finish(ctx context.Context) ([]byte, diag.List, error) {
	_, findings, err := a.api.With(a.cfg).CRDs(ctx)
	if err != nil {
		return nil, nil, err
	}
	a.waiveDeadMarkers(findings)
	a.waiveLostFields(findings)
	text, err := encode(a.cfg)
	if err != nil {
		return nil, nil, err
	}
	written, err := config.Parse(a.cfg.File, text)
	if err != nil {
		return nil, nil, err
	}
	plan, err := a.api.With(written).Plan(ctx, crdpatch.PlanOptions{})
	if err != nil {
		return nil, nil, err
	}
	if warnings := plan.Findings.Sorted().Count(diag.Warning); warnings > 0 {
		a.notes = append(a.notes, "generate will also print "+diag.Plural(warnings, "warning"))
	}
	return text, slices.DeleteFunc(plan.Findings, func(f diag.Finding) bool { return f.Severity != diag.Error }), nil
}

func (a *adoption) miss(at diag.Position, format string, args ...any) {
	a.misses = append(a.misses, diag.Warningf(at, "not-reproduced", format, args...))
}

// relative returns a path as the configuration has it.
func (a *adoption) relative(path string) string {
	// Without a working folder, nothing would have been read.
	base, _ := filepath.Abs(filepath.Dir(a.cfg.File))
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(base, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func (a *adoption) packagePattern(pattern string) string {
	if _, err := os.Stat(strings.TrimSuffix(pattern, "...")); err != nil {
		return pattern
	}
	pattern = a.relative(pattern)
	if pattern == "." || strings.HasPrefix(pattern, "../") {
		return pattern
	}
	return "./" + pattern
}

func (a *adoption) summary(p project, kinds int) []string {
	found := fmt.Sprintf("found %s in %s", diag.Plural(kinds, "kind"), strings.Join(p.packages, " "))
	if len(a.shipped) > 0 {
		found += fmt.Sprintf(", %s in %s", diag.Plural(len(a.shipped), "shipped CRD"), strings.Join(p.from, " "))
	}
	if p.samples != "" {
		found += ", samples in " + p.samples
	}
	lines := []string{
		found, fmt.Sprintf("wrote %s: patches: %d, waivers: %d", a.cfg.File, len(a.cfg.Patches), len(a.cfg.Waivers)),
	}
	for _, f := range slices.Sorted(maps.Keys(a.fixes)) {
		lines = append(lines, fmt.Sprintf("fix in %s: %s", diag.Plural(a.fixes[f], "place"), f))
	}
	return append(slices.Concat(lines, a.notes), makefileAdvice())
}

func writeNew(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
