package adopt

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// folder is the shipped CRDs in one directory.
type folder struct {
	dir  string
	crds []*schema.Unrolled
}

func isYAML(name string) bool { return filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml" }

var crdKind = regexp.MustCompile(`(?m)^\x{FEFF}?["']?kind["']?: *["']?CustomResourceDefinition`)

func hasCRD(data []byte) bool { return crdKind.Match(data) }

// isTemplate goes by what YAML cannot hold, as a description may quote a template.
func isTemplate(data []byte) bool {
	if !bytes.Contains(data, []byte("{{")) {
		return false
	}
	_, findings := yamldoc.ParseSchemas("", data)
	return findings.HasErrors()
}

// readFolders reads the files themselves, since those are what generate will write: not what a kustomization makes of
// them.
func readFolders(ctx context.Context, from []string) ([]folder, diag.List, error) {
	files := map[string][]string{}
	for _, ref := range from {
		found, err := crdFiles(ref)
		if err != nil {
			return nil, nil, err
		}
		for _, file := range found {
			files[filepath.Dir(file)] = append(files[filepath.Dir(file)], file)
		}
	}
	var folders []folder
	var findings diag.List
	for _, dir := range slices.Sorted(maps.Keys(files)) {
		crds, more, err := bundle.Load(ctx, bundle.ReadOptions{}, files[dir]...)
		if err != nil {
			return nil, nil, err
		}
		folders = append(folders, folder{dir, crds})
		findings = append(findings, more...)
	}
	return folders, findings, nil
}

// crdFiles returns the files with CRDs in a folder or, if it has none itself, below it.
func crdFiles(ref string) ([]string, error) {
	if ref == yamldoc.Stdin {
		return nil, diag.Usagef("--from needs the files that generate is to replace, not standard input")
	}
	all, err := yamldoc.Files([]string{ref})
	if err != nil {
		return nil, err
	}
	isDirect := func(file string) bool { return filepath.Dir(file) == filepath.Clean(ref) }
	direct := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !isDirect(file) })
	for _, candidates := range [][]string{direct, slices.DeleteFunc(all, isDirect)} {
		var files []string
		for _, file := range candidates {
			isCRD, err := holdsCRD(file)
			if err != nil {
				return nil, err
			}
			if isCRD {
				files = append(files, file)
			}
		}
		if files != nil {
			return files, nil
		}
	}
	return nil, diag.Usagef("%s holds no CRD: name the folder that controller-gen or your scripts write", ref)
}

// holdsCRD is false for a kustomize patch to a CRD, which has no schema. It is true for a broken CRD, so that the
// reader reports it.
func holdsCRD(file string) (bool, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return false, err
	}
	if hasCRD(data) && isTemplate(data) {
		return false, diag.Usagef("%s is a Helm template, not YAML: give --from the plain CRDs that it is made from. "+
			"A bundle with the helm key can then write the templates", file)
	}
	documents, findings := yamldoc.ParseSchemas(file, data)
	return hasCRD(data) && findings.HasErrors() || slices.ContainsFunc(documents, func(d *yamldoc.Document) bool {
		return bundle.IsCRD(d) && d.At("spec", "names") != nil
	}), nil
}

// match pairs each kind with its shipped CRD, and leaves the CRDs of other projects out.
func (a *adoption) match(crds []*schema.CRD, folders []folder) error {
	a.shipped = map[string]*schema.Unrolled{}
	var others []string
	for _, f := range folders {
		own := folder{dir: f.dir}
		for _, shipped := range f.crds {
			crd := sourceOf(shipped, crds)
			if crd != nil {
				own.crds = append(own.crds, shipped)
				if err := a.pair(crd, shipped); err != nil {
					return err
				}
				continue
			}
			others = append(others, shipped.Meta.Name)
			if slices.ContainsFunc(crds, func(crd *schema.CRD) bool { return crd.Spec.Group == shipped.Spec.Group }) {
				a.miss(shipped.Position(), "%s has no Go type in these packages, so its file is left as it is",
					shipped.Kind())
			}
		}
		if own.crds != nil {
			a.folders = append(a.folders, own)
		}
	}

	var kinds []string
	for _, crd := range crds {
		kinds = append(kinds, crd.Meta.Name)
		if a.shipped[crd.Meta.Name] == nil {
			a.cfg.SkipKinds = append(a.cfg.SkipKinds, kindName(crd, crds))
		}
	}
	if len(a.shipped) == 0 {
		return diag.Usagef("the CRDs are of other types: they are %s, and the packages have %s", diag.Some(others),
			diag.Some(kinds))
	}
	if others != nil {
		a.notes = append(a.notes, "left alone: "+diag.Some(others))
	}
	return nil
}

// sourceOf returns the CRD from Go that a shipped one was made from, or nil. A script may have changed one of its
// names.
func sourceOf(shipped *schema.Unrolled, crds []*schema.CRD) *schema.CRD {
	i := slices.IndexFunc(crds, func(crd *schema.CRD) bool {
		return crd.Spec.Group == shipped.Spec.Group && strings.EqualFold(crd.Kind(), shipped.Kind())
	})
	if i < 0 {
		i = slices.IndexFunc(crds, func(crd *schema.CRD) bool { return crd.Meta.Name == shipped.Meta.Name })
	}
	if i < 0 {
		return nil
	}
	return crds[i]
}

// pair keeps, of the copies of a CRD in several folders, the one with the most text. They may differ in nothing else.
func (a *adoption) pair(crd *schema.CRD, shipped *schema.Unrolled) error {
	known := a.shipped[crd.Meta.Name]
	digestOf := schema.Digester()
	sameSchema := func(x, y *schema.Node) bool { return digestOf(x) == digestOf(y) }
	switch {
	case known == nil:
	case !bytes.Equal(known.FrameJSON(), shipped.FrameJSON()) ||
		!slices.EqualFunc(known.Roots, shipped.Roots, sameSchema):
		first := known.Position().File
		second := shipped.Position().File
		return diag.Usagef("%s and %s disagree on %s: give --from only the one that is right. `crdpatch diff` shows how they differ",
			first, second, shipped.Kind())
	case known.Size(schema.TextSizer()) >= shipped.Size(schema.TextSizer()):
		return nil
	}
	a.shipped[crd.Meta.Name] = shipped
	return nil
}

// kindName returns the kind, with its group if another CRD has the same.
func kindName(crd *schema.CRD, all []*schema.CRD) string {
	if slices.ContainsFunc(all, func(other *schema.CRD) bool {
		return other.Kind() == crd.Kind() && other.Spec.Group != crd.Spec.Group
	}) {
		return crd.Kind() + "." + crd.Spec.Group
	}
	return crd.Kind()
}

func (a *adoption) allShipped() []*schema.CRD {
	var crds []*schema.CRD
	for _, name := range slices.Sorted(maps.Keys(a.shipped)) {
		crds = append(crds, &a.shipped[name].CRD)
	}
	return crds
}
