package pipeline

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
)

// Plan renders every output, and decides which files on disk are stale.
func (a *API) Plan(ctx context.Context, bundles []Bundle) (output.Plan, diag.List, error) {
	var plan output.Plan
	var findings diag.List
	for _, b := range bundles {
		files := a.render(b)
		others, err := a.sweep(&plan, b.Dir, "*_*.yaml", files)
		if err != nil {
			return plan, nil, err
		}
		if a.MayLackVersions {
			lost, err := lostVersions(ctx, b)
			if err != nil {
				return plan, nil, err
			}
			findings = append(findings, lost...)
		}
		if err := addKustomization(&plan, b, append(others, slices.Collect(maps.Keys(files))...)); err != nil {
			return plan, nil, err
		}
	}
	return plan, findings, distinct(plan)
}

func (a *API) marks() []string {
	if a.FromFiles {
		return []string{output.PatchedMark}
	}
	return nil
}

// render returns the bundle's files by name.
func (a *API) render(b Bundle) map[string][]byte {
	rendered := make([][]byte, len(b.CRDs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, crd := range b.CRDs {
		group.Go(func() error {
			texts := append(a.marks(), a.Config.Header)
			if crd.Report.Size < crd.Report.Before {
				texts = append(texts, bundle.FitNote+crd.Report.String())
			}
			rendered[i] = bundle.YAML(bundle.Header(texts...), crd.CRD, crd.Report.Size)
			return nil
		})
	}
	_ = group.Wait() // Rendering cannot fail.
	files := map[string][]byte{}
	for i, crd := range b.CRDs {
		files[bundle.FileName(crd.CRD)] = rendered[i]
	}
	return files
}

// sweep adds files, named relative to dir, to the plan. Of our other files there that match pattern, it marks the
// stale ones and returns those that stay. A GitOps tool that sees a CRD vanish deletes every resource of its kind, so
// only a run over the whole API finds any stale.
func (a *API) sweep(plan *output.Plan, dir, pattern string, files map[string][]byte) (others []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		plan.Files = append(plan.Files, output.File{Path: filepath.Join(dir, name), Data: files[name]})
	}
	existing, err := output.Ours(dir, pattern)
	for _, name := range slices.Sorted(maps.Keys(existing)) {
		switch {
		case files[name] != nil:
		case a.Whole && existing[name] == output.Generate:
			plan.Stale = append(plan.Stale, filepath.Join(dir, name))
		default:
			others = append(others, name)
		}
	}
	return others, err
}

func addKustomization(plan *output.Plan, b Bundle, files []string) error {
	if len(files) == 0 {
		return nil
	}
	// kustomize refuses a folder with two of these.
	for _, name := range []string{"kustomization.yml", "Kustomization", "kustomization.yaml"} {
		path := filepath.Join(b.Dir, name)
		author, err := output.AuthorOf(path)
		if err != nil || author == output.Someone {
			return err
		}
		if author != output.Nobody && !b.Kustomization {
			plan.Stale = append(plan.Stale, path)
		}
	}
	if slices.Sort(files); b.Kustomization {
		plan.Files = append(plan.Files, output.File{Path: filepath.Join(b.Dir, "kustomization.yaml"), Data: bundle.Kustomization(files)})
	}
	return nil
}

// lostVersions refuses to replace a CRD by one that lacks a version only because its package was not named.
func lostVersions(ctx context.Context, b Bundle) (diag.List, error) {
	var findings diag.List
	for _, crd := range b.CRDs {
		path := filepath.Join(b.Dir, bundle.FileName(crd.CRD))
		if author, err := output.AuthorOf(path); err != nil {
			return nil, err
		} else if author == output.Nobody {
			continue
		}
		// A file that cannot be read has no versions to lose.
		old, _, _ := bundle.Load(ctx, bundle.ReadOptions{}, path)
		for _, previous := range old {
			for _, version := range previous.Spec.Versions {
				if crd.Version(version.Name) < 0 {
					findings = append(findings, diag.Errorf(diag.Position{File: path}, "version-lost",
						"%s would lose its version %s, whose package is not in this run", crd.Kind(), version.Name).
						WithHint("name the packages of all its versions, or delete the file if the version is really gone"))
				}
			}
		}
	}
	return findings, nil
}

func distinct(plan output.Plan) error {
	seen := map[string]bool{}
	for _, file := range plan.Files {
		if seen[file.Path] {
			return diag.Usagef("%s would be written twice: give each bundle its own dir, and each kind its own plural", file.Path)
		}
		seen[file.Path] = true
	}
	return nil
}

// Stream returns a bundle as one YAML stream.
func (a *API) Stream(b Bundle) []byte {
	files := a.render(b)
	var stream []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		stream = append(stream, files[name]...)
	}
	return stream
}

// Summary returns a line for each CRD: its size, and what fitting gave up.
func Summary(bundles []Bundle) []string {
	var lines []string
	for _, b := range bundles {
		for _, crd := range b.CRDs {
			lines = append(lines, fmt.Sprintf("%s: %s bytes, %s", filepath.Join(b.Dir, bundle.FileName(crd.CRD)), diag.Number(crd.Report.Size), crd.Report))
		}
	}
	return lines
}
