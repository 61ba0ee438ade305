// Package render makes the files of every output, in memory, and decides which files on disk they replace.
package render

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/passes"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Output is one kind of result. To add one, add a file and a line to outputs.
type Output interface {
	// Render returns an empty result if the output is switched off.
	Render(ctx context.Context, api *API) (Result, error)
}

// outputs has the bundles first: the others count only if the server accepts those.
var outputs = []Output{bundles{}, editorSchemas{}, kustomizeComponent{}, helmChart{}, reference{}}

// API is what outputs are made from.
type API struct {
	// Run has the CRDs after all passes. They may have cycles.
	*output.Run
	Config *config.Config
	// Out, if set, overrides every configured place.
	Out string
	Fitter
}

// Fitter makes CRDs that a server accepts.
type Fitter interface {
	Unroll(crds []*schema.CRD) []*schema.Unrolled
	Fit(ctx context.Context, crds []*schema.Unrolled, targets []config.Target) ([]Bundle, diag.List, error)
}

// Bundle is the CRDs of one target.
type Bundle struct {
	config.Target
	CRDs []*passes.Fitted
}

func (b Bundle) crds() []*schema.CRD {
	crds := make([]*schema.CRD, len(b.CRDs))
	for i, fitted := range b.CRDs {
		crds[i] = &fitted.CRD
	}
	return crds
}

// Result is files in memory, and what there is to say of them. If a finding is an error, they must not be written.
type Result struct {
	output.Plan
	Findings diag.List
	// Summary has a line for each output, and Details one for each CRD of each bundle.
	Summary, Details []string

	// partial says that the disk has CRDs of this configuration that the run does not.
	partial bool
	// wholeAPI is the place of an output that cannot be made from a part of the API, or "".
	wholeAPI string
}

// All makes every output that the configuration asks for.
func All(ctx context.Context, api *API) (Result, error) {
	parts := make([]Result, len(outputs))
	errs := make([]error, len(outputs))
	var group errgroup.Group
	for i, o := range outputs {
		group.Go(func() error {
			parts[i], errs[i] = o.Render(ctx, api)
			return errs[i]
		})
	}
	failure := group.Wait()
	if errs[0] != nil || parts[0].Findings.HasErrors() {
		return Result{Findings: onceEach(parts[0].Findings)}, errs[0]
	}
	if failure != nil {
		return Result{}, failure
	}

	partial := api.Coverage == output.SomePackages || slices.ContainsFunc(parts, func(part Result) bool {
		return part.partial
	})
	var all Result
	for _, part := range parts {
		switch {
		case !partial || part.wholeAPI == "":
			all.add(part)
		case api.Coverage == output.InputFiles:
			return Result{},
				diag.Usagef("%s describes all CRDs together, and an earlier run patched others into the same place: name all inputs in one run",
					part.wholeAPI)
		default:
			all.Summary = append(all.Summary,
				part.wholeAPI+": left as it is, since this run covers only some of the packages")
		}
	}
	all.Findings = onceEach(all.Findings)
	return all, nil
}

func (r *Result) add(other Result) {
	r.Files = append(r.Files, other.Files...)
	r.Stale = append(r.Stale, other.Stale...)
	r.Findings = append(r.Findings, other.Findings...)
	r.Summary = append(r.Summary, other.Summary...)
	r.Details = append(r.Details, other.Details...)
	r.partial = r.partial || other.partial
}

// addFiles takes files by their name in dir.
func (r *Result) addFiles(dir string, files map[string][]byte) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		r.Files = append(r.Files, output.File{Path: filepath.Join(dir, name), Data: files[name]})
	}
}

// sweep applies the rule for removal to a place, and returns the definitions that stay there.
func (r *Result) sweep(api *API, place output.Place) ([]output.Definition, error) {
	sweep, err := api.Sweep(place)
	r.add(Result{Stale: sweep.Stale, Findings: sweep.Findings, partial: sweep.Partial})
	return sweep.Kept, err
}

// onceEach names a CRD or version that would go once, and not for every output that has it.
func onceEach(findings diag.List) diag.List {
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f diag.Finding) bool {
		repeated := seen[f.Message]
		seen[f.Message] = true
		return repeated && (f.Code == "crd-lost" || f.Code == "version-lost")
	})
}

// comment returns the stamp for the files in dir: that of one CRD, or of nil for the files about all.
func (a *API) comment(dir string) func(*schema.CRD) string {
	return func(crd *schema.CRD) string { return a.Stamp(dir, crd).String() }
}

func (b Bundle) unrolled() []*schema.Unrolled {
	crds := make([]*schema.Unrolled, len(b.CRDs))
	for i, fitted := range b.CRDs {
		crds[i] = fitted.Unrolled
	}
	return crds
}
