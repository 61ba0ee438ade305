// Package pipeline joins the stages: patch, unroll, fit, check and render. It works in memory, and writes nothing.
package pipeline

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/generate"
	"github.com/crdpatch/crdpatch/pkg/output"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// API is a set of CRDs after the passes and patches, from which every output is made.
type API struct {
	// Run has the CRDs, which may have cycles.
	output.Run
	Config *config.Config
}

// FromGo loads the packages, or the configured ones if none is given. The API is nil if nothing can be made of them.
func FromGo(ctx context.Context, cfg *config.Config, packages []string) (*API, diag.List, error) {
	opts := generate.Options{Packages: packages, BuildTags: cfg.BuildTags, Patches: cfg.Patches, OmitToolVersion: cfg.OmitToolVersion}
	api := &API{Config: cfg, ConfigFile: cfg.File}
	switch {
	case len(cfg.Packages) == 0:
		api.Coverage = output.NamedPackages
	case len(packages) > 0 && !samePatterns(packages, cfg.Packages):
		api.Coverage = output.SomePackages
	}
	if len(packages) == 0 {
		opts.Dir, opts.Packages = cfg.Resolve("."), cfg.Packages
	}
	if len(opts.Packages) == 0 {
		return nil, nil, diag.Usagef("no packages: name them, as in `crdpatch generate ./api/...`, or list them under packages in %s", config.FileName)
	}
	loaded, findings, err := generate.Load(ctx, opts)
	if loaded == nil {
		return nil, findings, cmp.Or(err, generate.CheckGoVersion(ctx, opts.Dir, findings))
	}
	api.HasPackage = loaded.HasPackage
	api, findings, err = api.process(loaded.CRDs, findings, crdpatch.Options{Markers: loaded.Markers, Patches: loaded.Patches, Partial: api.isPart()})
	if err = cmp.Or(err, generate.CheckGoVersion(ctx, opts.Dir, findings)); err != nil {
		return nil, nil, err
	}
	return api, findings, nil
}

// FromCRDs starts from CRDs that were read from files.
func FromCRDs(cfg *config.Config, crds []*schema.CRD) (*API, diag.List, error) {
	slices.SortFunc(crds, func(a, b *schema.CRD) int { return strings.Compare(a.Meta.Name, b.Meta.Name) })
	return (&API{Config: cfg, ConfigFile: cfg.File, Coverage: output.InputFiles}).process(crds, nil, crdpatch.Options{Patches: cfg.Patches})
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

func (a *API) process(crds []*schema.CRD, findings diag.List, opts crdpatch.Options) (*API, diag.List, error) {
	crds, more := crdpatch.Process(crds, opts)
	findings = append(findings, more...)
	if !opts.Partial {
		more = append(more, a.unknownKinds(crds)...)
	}
	if mistakes := slices.DeleteFunc(more, func(f diag.Finding) bool { return f.Code != crdpatch.BadPatch && f.Code != "config" }); len(mistakes) > 0 {
		return nil, nil, &diag.UsageError{Findings: mistakes}
	}

	if limit := a.Config.MaxDescriptionLength; limit != nil {
		crds = schema.Rewrite(crds, func(n *schema.Node) *schema.Node {
			n = n.Copy()
			n.Description = schema.Truncate(n.Description, *limit)
			return n
		})
	}
	// The passes have made copies, so these are ours to change.
	for _, crd := range crds {
		crd.Meta.Labels = merged(crd.Meta.Labels, a.Config.Labels)
		crd.Meta.Annotations = merged(crd.Meta.Annotations, a.Config.Annotations)
	}
	a.CRDs = crds
	return a, findings, nil
}

func (a *API) unknownKinds(crds []*schema.CRD) diag.List {
	var kinds []string
	for _, crd := range crds {
		kinds = append(kinds, crd.Kind())
	}
	var findings diag.List
	for _, target := range a.Config.Targets("") {
		for i, kind := range target.Kinds {
			if !slices.ContainsFunc(crds, func(crd *schema.CRD) bool { return crd.Is(kind) }) {
				findings = append(findings, diag.Errorf(a.Config.Position("bundles", target.Name, "kinds", i), "config", "there is no kind %q", kind).
					WithHint(cmp.Or(diag.DidYouMean(kind, kinds), "the kinds are "+strings.Join(kinds, ", "))))
			}
		}
	}
	return findings
}

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

// Scope returns what the run that made the outputs could have found.
func (a *API) Scope(outputs Outputs) waiver.Scope {
	switch {
	case outputs.Findings.HasErrors(), a.isPart():
		return waiver.Scope{}
	case a.Coverage == output.InputFiles:
		return waiver.Scope{Commands: []string{"patch"}}
	}
	return waiver.Scope{Commands: []string{"generate"}}
}

func (a *API) isPart() bool { return a.Coverage == output.SomePackages }
