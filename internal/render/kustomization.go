package render

import (
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/internal/render/kustomize"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// addKustomization lists a bundle's files, with those of other runs that stay, or checks the user's own list.
func (r *Result) addKustomization(api *API, b Bundle, kept []output.Definition) error {
	path := kustomizationIn(b.Dir)
	stamp, exists, err := output.StampOf(path)
	if err != nil {
		return err
	}
	listed := listedIn(path)
	switch {
	case exists && stamp == nil:
		r.checkListed(b, path, listed)
		return nil
	case !b.HasKustomization():
		if exists && !slices.ContainsFunc(kept, func(d output.Definition) bool { return d.Stamp != nil }) {
			r.Stale = append(r.Stale, path)
		}
		// kubebuilder keeps the list one folder up.
		above := kustomizationIn(filepath.Join(b.Dir, ".."))
		listed = listedIn(above)
		if slices.ContainsFunc(listed, func(file string) bool { return output.SamePlace(filepath.Dir(file), b.Dir) }) {
			r.checkListed(b, above, listed)
		}
		return nil
	}

	var names []string
	for _, file := range r.Files {
		if filepath.Dir(file.Path) == filepath.Clean(b.Dir) && !api.Config.IsSingleFile(file.Path, api.Out) &&
			!bundle.IsKustomization(file.Path) {
			names = append(names, filepath.Base(file.Path))
		}
	}
	for _, d := range kept {
		if d.Stamp != nil || slices.Contains(listed, d.Path) {
			names = append(names, filepath.Base(d.Path))
		}
	}
	slices.Sort(names)
	file := output.File{Path: path, Data: crdyaml.Kustomization(slices.Compact(names)), Shared: true}
	// Two bundles in one folder have one list.
	if len(names) == 0 || slices.ContainsFunc(r.Files, func(other output.File) bool { return other.Path == path }) {
		return nil
	}
	webhooks := kustomize.Webhooks(b.crds())
	file.Data = append(file.Data, webhooks...)
	r.Files = append(r.Files, file)
	beside := filepath.Join(b.Dir, kustomize.WebhookFile)
	if webhooks != "" {
		r.Files = append(r.Files,
			output.File{Path: beside, Data: append(crdyaml.Comment(output.Mark), kustomize.WebhookConfiguration...)})
		return nil
	}
	stamp, _, err = output.StampOf(beside)
	if stamp != nil {
		r.Stale = append(r.Stale, beside)
	}
	return err
}

// kustomizationIn returns the path of the folder's kustomization, or else the usual one. kustomize refuses a folder
// with two.
func kustomizationIn(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return filepath.Join(dir, konfig.DefaultKustomizationFileName())
}

// listedIn returns the paths of a kustomization's resources. One that cannot be read lists none.
func listedIn(path string) []string {
	var k types.Kustomization
	text, err := os.ReadFile(path)
	if err != nil || k.Unmarshal(text) != nil {
		return nil
	}
	var files []string
	for _, resource := range k.Resources {
		files = append(files, filepath.Join(filepath.Dir(path), resource))
	}
	return files
}

func (r *Result) checkListed(b Bundle, kustomization string, listed []string) {
	for _, crd := range b.CRDs {
		path := filepath.Join(b.Dir, b.FileOf(&crd.CRD))
		isListed := func(file string) bool {
			return output.SamePlace(file, path) || b.File != "" && output.SamePlace(file, b.File)
		}
		if slices.ContainsFunc(listed, isListed) {
			continue
		}
		entry, _ := filepath.Rel(filepath.Dir(kustomization), path) // One lies in the other's folder.
		r.Findings = append(r.Findings, diag.Warningf(diag.Position{File: kustomization}, "crd-not-listed",
			"this kustomization does not list %s, so %s is not installed", filepath.ToSlash(entry), crd.Kind()).
			About(crd.Resource(-1)).WithHint("add it under resources"))
	}
}
