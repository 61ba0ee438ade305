package render

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/internal/render/helm"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// bundles are the folders of CRDs, each with a kustomization and perhaps as a single file.
type bundles struct{}

func (bundles) Render(ctx context.Context, api *API) (Result, error) {
	made, findings, err := api.Fit(ctx, api.Unroll(api.CRDs), api.Config.Targets(api.Out))
	result := Result{Findings: findings}
	if err != nil || findings.HasErrors() {
		return result, err
	}
	result.summarise(made)

	var singleFiles []string
	documents := make([]map[string][]byte, len(made))
	for i, b := range made {
		documents[i], err = api.documents(ctx, b)
		if err != nil {
			return result, err
		}
		if err := result.addCRDFiles(api, b, documents[i]); err != nil {
			return result, err
		}
		if b.File != "" {
			singleFiles = append(singleFiles, b.File)
		}
	}
	// The sweep sees to what these replace, such as controller-gen's files.
	for i := range result.Files {
		result.Files[i].Shared = true
	}

	planned := slices.Clone(result.Files)
	for i, b := range made {
		place := output.Place{
			Dir: b.Dir, Patterns: []string{"*.yaml", "*.yml"}, Read: readDefinitions, Files: planned,
			Elsewhere: singleFiles,
		}
		for _, other := range made {
			if output.SamePlace(other.Dir, b.Dir) {
				place.CRDs = append(place.CRDs, other.crds()...)
			}
		}
		kept, err := result.sweep(api, place)
		if err == nil {
			err = result.addKustomization(api, b, kept)
		}
		if err == nil && b.File != "" {
			err = result.addSingleFile(api, b, documents[i])
		}
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

// documentKey names a CRD, and orders those in one file.
func documentKey(group, plural string) string { return group + "_" + plural + "." }

// addCRDFiles plans a bundle's folder, in which several CRDs may share a file.
func (r *Result) addCRDFiles(api *API, b Bundle, documents map[string][]byte) error {
	shared := map[string]map[string][]byte{}
	for _, crd := range b.CRDs {
		name := b.FileOf(&crd.CRD)
		key := documentKey(crd.Spec.Group, crd.Spec.Names.Plural)
		if shared[name] == nil {
			shared[name] = map[string][]byte{}
		}
		shared[name][key] = documents[key]
	}
	files := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(shared)) {
		files[name] = joined(shared[name])
		if b.Helm != nil {
			files[name] = helm.Template(files[name], b.Helm.If)
		}
		if err := protectOtherDocuments(filepath.Join(b.Dir, name)); err != nil {
			return err
		}
	}
	r.addFiles(b.Dir, files)
	if b.Helm == nil {
		return nil
	}
	if err := helm.CheckSize(files); err != nil {
		r.Findings = append(r.Findings, diag.Errorf(api.Config.Position("bundles", b.Name), "too-large",
			"%s cannot be installed with Helm: %v", b.Name, err).
			WithHint("give the bundle descriptions: false or a smaller budget, or use the chart key, whose layout holds more"))
	}
	return nil
}

// documents returns the YAML of a bundle's CRDs by [documentKey].
func (a *API) documents(ctx context.Context, b Bundle) (map[string][]byte, error) {
	rendered := make([][]byte, len(b.CRDs))
	err := parallel.Each(ctx, "rendering CRDs", len(b.CRDs), func(i int) error {
		crd := b.CRDs[i]
		notes := a.Stamp(b.Dir, &crd.CRD).Lines()
		if crd.Report.Size < crd.Report.Before {
			notes = append(notes, crdyaml.FitNote+crd.Report.String())
		}
		rendered[i] = crdyaml.YAML(a.Config.Header, notes, crd.Unrolled, crd.Report.Size)
		return nil
	})
	documents := map[string][]byte{}
	for i, crd := range b.CRDs {
		name := documentKey(crd.Spec.Group, crd.Spec.Names.Plural)
		if documents[name] != nil {
			return nil, diag.Usagef("%s would be written twice: give each kind its own plural", crd.Meta.Name)
		}
		documents[name] = rendered[i]
	}
	return documents, err
}

// addSingleFile plans the whole bundle as one file, with the CRDs there that are not this run's to remove.
func (r *Result) addSingleFile(api *API, b Bundle, documents map[string][]byte) error {
	file := output.File{Path: b.File, Data: joined(documents), Shared: true}
	kept, err := r.sweep(api, output.Place{
		Dir: b.Dir, Paths: []string{b.File}, Read: readDefinitions, CRDs: b.crds(), Files: []output.File{file},
		Merges: true,
	})
	if err != nil {
		return err
	}
	all := maps.Clone(documents)
	for _, d := range kept {
		all[documentKey(d.Group, d.Plural)] = d.Text
	}
	file.Data = joined(all)
	// Any other file is replaced only if it is plainly ours.
	file.Shared = hasOnlyOurDocuments(b.File)
	r.Files = append(r.Files, file)
	return nil
}

// joined returns documents as one stream, in the order of their names.
func joined(documents map[string][]byte) []byte {
	if len(documents) == 1 {
		return slices.Collect(maps.Values(documents))[0]
	}
	var stream []byte
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		stream = append(stream, documents[name]...)
	}
	return stream
}

// summarise says how large the CRDs are, and what fitting gave up.
func (r *Result) summarise(made []Bundle) {
	for _, b := range made {
		largest := 0
		shortened := 0
		opened := 0
		for _, crd := range b.CRDs {
			path := filepath.Join(b.Dir, b.FileOf(&crd.CRD))
			r.Details = append(r.Details,
				fmt.Sprintf("%s: %s bytes, %s", path, diag.Number(crd.Report.Size), crd.Report))
			largest = max(largest, crd.Report.Size)
			if crd.Report.LostValidation() {
				opened++
			} else if crd.Report.Size < crd.Report.Before {
				shortened++
			}
		}
		line := fmt.Sprintf("%s: %s of up to %s bytes", b.Dir, diag.Plural(len(b.CRDs), "CRD"), diag.Number(largest))
		if shortened > 0 {
			line += fmt.Sprintf("; %d with fewer descriptions", shortened)
		}
		if opened > 0 {
			line += fmt.Sprintf("; %d with less validation (-v has the details)", opened)
		}
		r.Summary = append(r.Summary, line)
	}
}
