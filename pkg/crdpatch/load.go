package crdpatch

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/gotypes"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// API is a set of CRDs as they were loaded, and the configuration for them.
type API struct {
	// Passes are the program's own. They run in order, after the repairs and the patches.
	Passes []Pass

	config *Config
	// loaded is empty if findings say why nothing could be loaded.
	loaded   []*schema.CRD
	findings diag.List
	patches  patches.Set
	// coverage and hasPackage say which files on disk the run answers for.
	coverage   output.Coverage
	hasPackage func(importPath string) bool
	// goDir is where the packages were loaded from.
	goDir string
	input *inputFiles
}

// FromGo loads the kinds in Go packages, or in the configured ones if none is named. Faults in the code are findings of
// the plan.
func FromGo(ctx context.Context, cfg *Config, packages ...string) (*API, error) {
	api := &API{config: cfg, input: &inputFiles{}}
	switch {
	case len(cfg.Packages) == 0:
		api.coverage = output.NamedPackages
	case len(packages) > 0 && !samePatterns(packages, cfg.Packages):
		api.coverage = output.SomePackages
	}
	if len(packages) == 0 {
		api.goDir = cfg.Resolve(".")
		packages = cfg.Packages
	}
	if len(packages) == 0 {
		return nil, diag.Usagef("no packages: name them, as in `crdpatch generate ./api/...`, or list them under packages in %s", config.FileName)
	}
	loaded, findings, err := gotypes.Load(ctx, gotypes.Options{
		Dir: api.goDir, Packages: packages, BuildTags: cfg.BuildTags, Patches: cfg.Patches,
		OmitToolVersion: cfg.OmitToolVersion,
	})
	if err != nil {
		return nil, err
	}
	api.findings = findings
	if loaded != nil {
		api.loaded = loaded.CRDs
		api.hasPackage = loaded.HasPackage
		api.patches = patches.Set{
			Markers: loaded.Markers, Configured: loaded.Patches, Partial: api.coverage == output.SomePackages,
		}
	}
	return api, nil
}

// FromFiles loads existing CRDs. Each ref is a file, a folder, a kustomization, or "-" for standard input. Faults in
// the files are findings of the plan.
func FromFiles(ctx context.Context, cfg *Config, refs ...string) (*API, error) {
	api := &API{config: cfg, coverage: output.InputFiles, patches: patches.Set{Configured: cfg.Patches}}
	api.input = &inputFiles{refs: refs}
	opts := bundle.ReadOptions{Stdin: os.Stdin, OnRead: api.input.addPath, OnDocuments: api.input.addDocuments}
	crds, findings, err := bundle.Load(ctx, opts, refs...)
	if err != nil {
		return nil, err
	}
	api.findings = findings
	if !waiver.NewSet(cfg.Waivers).Filter(findings).HasErrors() {
		api.loaded = schema.Graphs(crds...)
		slices.SortFunc(api.loaded, func(a, b *schema.CRD) int { return strings.Compare(a.Meta.Name, b.Meta.Name) })
	}
	return api, nil
}

func samePatterns(a, b []string) bool {
	clean := func(patterns []string) []string {
		cleaned := make([]string, len(patterns))
		for i, pattern := range patterns {
			cleaned[i] = path.Clean(pattern)
		}
		slices.Sort(cleaned)
		return slices.Compact(cleaned)
	}
	return slices.Equal(clean(a), clean(b))
}

// With returns the API under another configuration, without loading it again. Its packages, build tags and patches with
// as are those of the first.
func (a *API) With(cfg *Config) *API {
	other := *a
	other.config = cfg
	other.patches.Configured = slices.Concat(
		slices.DeleteFunc(slices.Clone(a.patches.Configured), func(p Patch) bool { return p.As == "" }),
		slices.DeleteFunc(slices.Clone(cfg.Patches), func(p Patch) bool { return p.As != "" }),
	)
	return &other
}
