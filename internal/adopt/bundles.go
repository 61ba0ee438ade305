package adopt

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// chooseBundles makes a bundle of each folder, and switches the other outputs off.
func (a *adoption) chooseBundles() {
	a.cfg.Schemas.Enabled = new(false)
	a.cfg.Bundles = map[string]config.Bundle{config.Minimal: {Enabled: new(false)}}
	for i, f := range a.folders {
		b := config.Bundle{Dir: a.relative(f.dir), Kustomization: new(false)}
		if len(f.crds) < len(a.shipped) {
			for _, crd := range f.crds {
				b.Kinds = append(b.Kinds, kindName(&crd.CRD, a.allShipped()))
			}
		}
		if !isDescribed(schema.Graphs(f.crds...)) {
			b.Descriptions = new(false)
		}
		a.chooseFileNames(&b, f)
		a.cfg.Bundles[bundleName(i)] = b
	}
}

func bundleName(folder int) string {
	if folder == 0 {
		return config.Full
	}
	return "folder-" + strconv.Itoa(folder+1)
}

// isDescribed reports whether a field has a description, other than those that every resource has.
func isDescribed(crds []*schema.CRD) bool {
	described := false
	schema.Visit(func(path schema.Path, n *schema.Node) {
		described = described || len(path) > 0 && n.Description != ""
	}, schema.Roots(crds)...)
	return described
}

// chooseFileNames takes the pattern that names the most files, and lists the others.
func (a *adoption) chooseFileNames(b *config.Bundle, f folder) {
	fileOf := func(crd *schema.Unrolled) string { return filepath.Base(crd.Position().File) }
	candidates := []string{config.DefaultFileName}
	for _, crd := range f.crds {
		for _, placeholder := range config.Placeholders[1:] {
			pattern := strings.Replace(fileOf(crd), crd.Spec.Group, "{group}", 1)
			pattern = strings.Replace(pattern, config.ExpandFileName(placeholder, &crd.CRD), placeholder, 1)
			candidates = append(candidates, pattern)
		}
		candidates = append(candidates, fileOf(crd))
	}
	best := config.DefaultFileName
	most := 0
	for _, pattern := range candidates {
		named := 0
		for _, crd := range f.crds {
			if config.ExpandFileName(pattern, &crd.CRD) == fileOf(crd) {
				named++
			}
		}
		// A kind that is added later must not land in another's file by chance.
		isGeneral := named > 1 || strings.Contains(strings.ReplaceAll(pattern, "{group}", ""), "{")
		if named > most && isGeneral && config.IsFileName(pattern) {
			best = pattern
			most = named
		}
	}
	if best != config.DefaultFileName {
		b.FileName = best
	}
	for _, crd := range f.crds {
		switch {
		case b.FileOf(&crd.CRD) == fileOf(crd):
		case config.IsFileName(fileOf(crd)):
			b.FileNames = withEntry(b.FileNames, kindName(&crd.CRD, a.allShipped()), fileOf(crd))
		default:
			a.miss(crd.Position(), "crdpatch writes only YAML files, so %s moves to %s", crd.Kind(), b.FileOf(&crd.CRD))
		}
	}
}

func withEntry[T any](entries map[string]T, key string, value T) map[string]T {
	if entries == nil {
		entries = map[string]T{}
	}
	entries[key] = value
	return entries
}

// chooseHeader takes the comment at the top of the files, if most have one. They often differ only in a year.
func (a *adoption) chooseHeader() {
	counts := map[string]int{}
	var headers []string
	for _, crd := range a.allShipped() {
		data, _ := os.ReadFile(crd.Position().File) // It has just been read.
		if header := headerOf(string(data)); header != "" {
			counts[header]++
			headers = append(headers, header)
		}
	}
	if 2*len(headers) > len(a.shipped) {
		a.cfg.Header = slices.MaxFunc(headers, func(x, y string) int { return counts[x] - counts[y] })
	}
}

func headerOf(file string) string {
	var header string
	for line := range strings.Lines(strings.TrimPrefix(file, "\ufeff")) {
		text, isComment := strings.CutPrefix(strings.TrimRight(line, " \r\n"), "#")
		if !isComment || strings.Contains(text, output.Mark) {
			break
		}
		header += strings.TrimPrefix(text, " ") + "\n"
	}
	return header
}

// chooseBudgets keeps each CRD that plain kubectl apply takes within that limit, where only descriptions have to go.
func (a *adoption) chooseBudgets(ctx context.Context) error {
	bundles, _, err := a.api.With(a.cfg).Bundles(ctx)
	for i, f := range a.folders {
		made := slices.IndexFunc(bundles, func(b crdpatch.Bundle) bool { return b.Name == bundleName(i) })
		if made < 0 {
			continue
		}
		b := a.cfg.Bundles[bundleName(i)]
		for _, crd := range bundles[made].CRDs {
			j := slices.IndexFunc(f.crds, func(shipped *schema.Unrolled) bool {
				return shipped.Meta.Name == crd.Unfitted.Meta.Name
			})
			if j < 0 || crd.Unrolled == nil || f.crds[j].Size(schema.TextSizer()) > schema.AnnotationLimit {
				continue
			}
			limit := fit.ApplyBudget(crd.Unrolled)
			budget := limit / 1000 * 1000
			if crd.Report.Size > limit && crd.Size(schema.BareSizer()) <= budget {
				b.Budgets = withEntry(b.Budgets, kindName(&crd.CRD, a.allShipped()), budget)
			}
		}
		a.cfg.Bundles[bundleName(i)] = b
	}
	return err
}
