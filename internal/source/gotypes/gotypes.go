// Package gotypes turns Go API types into schema graphs. It is the only importer of controller-tools, from which it
// takes the loader and the meaning of every kubebuilder marker. The walk over the types is its own, and follows
// encoding/json.
package gotypes

import (
	"context"
	"go/build"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/internal/progress"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Options say what to load.
type Options struct {
	// Dir is the folder that Packages are relative to. Empty means the working folder.
	Dir string
	// Packages are Go package patterns.
	Packages  []string
	BuildTags []string
	// Patches are those of the configuration.
	Patches []patches.Patch
	// OmitToolVersion leaves out the annotation that controller-gen writes.
	OmitToolVersion bool
}

// API is what the Go code says, before the post-processor.
type API struct {
	// CRDs are sorted by name. Their graphs may have cycles.
	CRDs []*schema.CRD
	// Markers are the patches that +crdpatch: markers stand for.
	Markers []patches.Patch
	// Patches are [Options.Patches], with their stand-in types.
	Patches []patches.Patch

	patterns []string
}

// HasPackage reports whether the run's patterns match an import path, whether or not such a package exists.
func (a *API) HasPackage(path string) bool {
	return slices.ContainsFunc(a.patterns, func(pattern string) bool { return matches(pattern, path) })
}

// Load reads the kinds in the packages. The API is nil if it has no kinds. After other
// findings it is complete but for the faulty markers, so that later stages can report their findings in the same run.
func Load(ctx context.Context, opts Options) (*API, diag.List, error) {
	defer progress.Begin(ctx, "loading Go packages", 1).End()
	if direct := opts.directLister(ctx); direct != nil {
		api, findings, err := load(ctx, opts, direct)
		// The go command has the better words for a package that does not load.
		if err == nil && !direct.doubts && !slices.ContainsFunc(findings, func(f diag.Finding) bool {
			return f.Code == codeCompile
		}) {
			return api, findings, nil
		}
	}
	return load(ctx, opts, nil)
}

func (opts Options) tags() []string { return append([]string{generatedTag}, opts.BuildTags...) }

// directLister returns nil unless every pattern is a relative folder.
func (opts Options) directLister(ctx context.Context) *directLister {
	isOther := func(pattern string) bool {
		folder := strings.TrimSuffix(pattern, "/...")
		return !build.IsLocalImport(folder) || strings.Contains(folder, "...")
	}
	if len(opts.Packages) == 0 || slices.ContainsFunc(opts.Packages, isOther) {
		return nil
	}
	return newDirectLister(ctx, filepath.Join(opts.Dir, strings.TrimSuffix(opts.Packages[0], "...")), opts.tags())
}

// load takes a nil lister for `go list`.
func load(ctx context.Context, opts Options, direct *directLister) (*API, diag.List, error) {
	prog, err := loadProgram(ctx, opts, direct)
	if err != nil {
		return nil, nil, err
	}
	b := newBuilder(prog)
	b.omitToolVersion = opts.OmitToolVersion
	api := &API{CRDs: b.crds(), Markers: b.markerPatches(), patterns: prog.patterns}
	for _, patch := range opts.Patches {
		patch, err := b.withStandIn(patch, nil)
		if err != nil {
			return nil, nil, &diag.UsageError{Findings: diag.List{diag.Errorf(patch.At, patches.BadPatch, "%v", err)}}
		}
		api.Patches = append(api.Patches, patch)
	}
	b.lintMarkers()
	if len(api.CRDs) > 0 {
		return api, prog.findings, nil
	}
	if !slices.ContainsFunc(prog.findings, func(f diag.Finding) bool { return f.Code == codeCompile }) {
		prog.report(diag.Errorf(diag.Position{}, "no-kinds", "no kinds found in %s", strings.Join(opts.Packages, " ")).
			WithHint("a kind is a struct that embeds metav1.TypeMeta and metav1.ObjectMeta, in a package with a +groupName marker"))
	}
	return nil, prog.findings, nil
}
