package pipeline

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
)

// bundleFiles makes the files of the bundles.
func (a *API) bundleFiles(ctx context.Context, out string) (o Outputs, err error) {
	bundles, findings, err := a.Bundles(ctx, a.Config.Targets(out))
	if o.Findings = findings; err != nil || findings.HasErrors() {
		return o, err
	}
	o.Summary = summary(bundles)
	for _, b := range bundles {
		files, first := a.render(b), len(o.Files)
		others, err := a.sweep(&o.Plan, b.Dir, files, "*_*.yaml")
		if err != nil {
			return o, err
		}
		for i := first; i < len(o.Files); i++ {
			o.Files[i].Adopt = true // The same CRD, from the generator that came before.
		}
		if a.MayLackVersions {
			lost, err := lostVersions(ctx, b)
			if err != nil {
				return o, err
			}
			o.Findings = append(o.Findings, lost...)
		}
		if err := addKustomization(&o.Plan, b, append(others, slices.Collect(maps.Keys(files))...)); err != nil {
			return o, err
		}
		if b.File != "" && a.isPart() {
			o.Summary = append(o.Summary, leftAlone(b.File).Summary...)
		} else if b.File != "" {
			o.Files = append(o.Files, output.File{Path: b.File, Data: joined(files)})
		}
	}
	return o, nil
}

// render returns the bundle's files by name.
func (a *API) render(b Bundle) map[string][]byte {
	rendered := make([][]byte, len(b.CRDs))
	_ = parallel.Each(context.Background(), "rendering CRDs", len(b.CRDs), func(i int) error { // Rendering cannot fail.
		crd, texts := b.CRDs[i], a.marks()
		if crd.Report.Size < crd.Report.Before {
			texts = append(texts, bundle.FitNote+crd.Report.String())
		}
		rendered[i] = bundle.YAML(a.Config.Header, texts, crd.CRD, crd.Report.Size)
		return nil
	})
	files := map[string][]byte{}
	for i, crd := range b.CRDs {
		files[bundle.FileName(crd.CRD)] = rendered[i]
	}
	return files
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

// Stream returns one bundle as a YAML stream, unless there is an error among the findings.
func (a *API) Stream(ctx context.Context, target config.Target) ([]byte, Outputs, error) {
	target.Dir = target.Name
	bundles, findings, err := a.Bundles(ctx, []config.Target{target})
	if err != nil || findings.HasErrors() {
		return nil, Outputs{Findings: findings}, err
	}
	return joined(a.render(bundles[0])), Outputs{Findings: findings, Summary: summary(bundles)}, nil
}

func joined(files map[string][]byte) []byte {
	var stream []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		stream = append(stream, files[name]...)
	}
	return stream
}

// summary returns a line for each CRD: its size, and what fitting gave up.
func summary(bundles []Bundle) []string {
	var lines []string
	for _, b := range bundles {
		for _, crd := range b.CRDs {
			lines = append(lines, fmt.Sprintf("%s: %s bytes, %s", filepath.Join(b.Dir, bundle.FileName(crd.CRD)), diag.Number(crd.Report.Size), crd.Report))
		}
	}
	return lines
}
