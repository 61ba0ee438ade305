package output

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Coverage says how much of a configuration's API a run has.
type Coverage int8

// The coverages.
const (
	// AllPackages are those that the configuration lists.
	AllPackages Coverage = iota
	// SomePackages are not all that the configuration lists.
	SomePackages
	// NamedPackages come from the command line, and the configuration lists none. The run answers for the CRDs of
	// the packages that its patterns match.
	NamedPackages
	// InputFiles are CRDs. The run answers for their API groups.
	InputFiles
)

// Run is the one rule for removal. A GitOps tool that sees a CRD vanish deletes every resource of its kind. So a CRD or
// a version leaves an output only under Prune, only if this configuration wrote it, and only if the run would have made
// it were it still there.
type Run struct {
	// ConfigFile may be "".
	ConfigFile string
	Coverage   Coverage
	// HasPackage reports whether the run's patterns match an import path.
	HasPackage func(path string) bool
	// CRDs are all those of the run.
	CRDs  []*schema.CRD
	Prune bool
}

// Stamp returns the stamp of a file in dir that holds one CRD or, if that is nil, many.
func (r *Run) Stamp(dir string, crd *schema.CRD) Stamp {
	s := Stamp{Patched: r.Coverage == InputFiles, Config: configName(r.ConfigFile, dir)}
	if crd != nil && r.Coverage == NamedPackages {
		s.Packages = crd.Packages
	}
	return s
}

// Definition is a CRD, or some of its versions, as a file on disk has it.
type Definition struct {
	Group, Kind, Plural string
	Versions            []string
	// Stamp is nil if crdpatch did not write it.
	Stamp *Stamp
	Path  string
	// Text is its part of the file.
	Text []byte
}

// Place is where an output keeps its CRDs.
type Place struct {
	Dir string
	// Patterns, as of [fs.Glob], match the files there that may hold a definition.
	Patterns []string
	// Paths are more such files.
	Paths []string
	Read  func(path string, data []byte) []Definition
	// CRDs are those that the output now has.
	CRDs []*schema.CRD
	// Files are all that the run plans. Those at another Place are passed over.
	Files []File
	// Elsewhere are the paths of planned files that are swept on their own.
	Elsewhere []string
	// Merges says that the planned files will take in the definitions that stay.
	Merges bool
	// Derived says that the files only describe CRDs, so that one may go while its version stays.
	Derived bool
}

// Sweep is what becomes of the definitions at a Place.
type Sweep struct {
	// Stale are the files to delete, and Kept the definitions that stay beside the planned ones.
	Stale    []string
	Kept     []Definition
	Findings diag.List
	// Partial says that this configuration wrote some of Kept.
	Partial bool
}

// Sweep compares a place on disk with what the run plans for it.
func (r *Run) Sweep(place Place) (Sweep, error) {
	planned := map[string][]byte{}
	for _, file := range place.Files {
		planned[realPath(file.Path)] = file.Data
	}
	var sweep Sweep
	for _, path := range place.paths() {
		data, err := current(path)
		if err != nil {
			return sweep, err
		}
		wanted, isPlanned := planned[realPath(path)]
		if isPlanned && bytes.Equal(data, wanted) {
			continue
		}
		definitions := place.Read(path, data)
		leaving := 0
		for _, d := range definitions {
			d.Path = path
			if r.judge(&sweep, place, d, replacement{isPlanned}) {
				leaving++
			}
		}
		if !isPlanned && leaving > 0 && leaving == len(definitions) {
			sweep.Stale = append(sweep.Stale, path)
		}
	}
	return sweep, nil
}

func (p Place) paths() []string {
	paths := slices.DeleteFunc(slices.Clone(p.Paths), func(path string) bool { return !exists(path) })
	for _, pattern := range p.Patterns {
		names, _ := fs.Glob(os.DirFS(p.Dir), pattern) // The patterns are valid.
		for _, name := range names {
			path := filepath.Join(p.Dir, name)
			info, err := os.Stat(path)
			isElsewhere := slices.ContainsFunc(p.Elsewhere, func(other string) bool { return SamePlace(other, path) })
			if err == nil && info.Mode().IsRegular() && !isElsewhere {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// replacement says whether the run writes over the file of a definition.
type replacement struct{ overwritten bool }

// judge adds what becomes of a definition to the sweep, and reports whether it leaves its file.
func (r *Run) judge(sweep *Sweep, place Place, d Definition, file replacement) bool {
	stamp := r.Stamp(place.Dir, nil)
	isOurs := stamp.sameRun(d.Stamp)
	i := slices.IndexFunc(place.CRDs, func(crd *schema.CRD) bool {
		return crd.Spec.Group == d.Group && crd.Kind() == d.Kind
	})
	switch {
	case i >= 0 && (file.overwritten || isOurs && (place.Derived || r.Prune)):
		mayPrune := r.hasAllVersionsOf(d) && !stamp.rivals(d.Stamp)
		for _, version := range d.Versions {
			if place.CRDs[i].Version(version) < 0 && (!r.Prune || !mayPrune) {
				sweep.Findings = append(sweep.Findings, lostVersion(d, version, mayPrune))
			}
		}
		return true
	case i >= 0 && !place.Derived:
		sweep.Findings = append(sweep.Findings, diag.Warningf(diag.Position{File: d.Path}, "crd-defined-twice",
			"this file defines %s too, and will go stale", d.Kind).About(place.CRDs[i].Resource(-1)).
			WithHint("delete it, once nothing refers to it"))
		return false
	case i >= 0:
		return false
	case isOurs && r.answersFor(d):
		if !r.Prune {
			sweep.Findings = append(sweep.Findings, lostCRD(d).WithHint(pruneHint))
		}
		return true
	case file.overwritten && !place.Merges:
		sweep.Findings = append(sweep.Findings,
			lostCRD(d).WithHint("it is not this run's to remove: move it to a file of its own"))
		return false
	}
	sweep.Kept = append(sweep.Kept, d)
	sweep.Partial = sweep.Partial || isOurs
	return false
}

// answersFor reports whether the run would have a CRD that this configuration wrote, if it still existed.
func (r *Run) answersFor(d Definition) bool {
	switch r.Coverage {
	case InputFiles:
		return slices.ContainsFunc(r.CRDs, func(crd *schema.CRD) bool { return crd.Spec.Group == d.Group })
	case NamedPackages:
		return len(d.Stamp.Packages) > 0 && r.hasAllVersionsOf(d)
	default:
		return r.Coverage == AllPackages
	}
}

func (r *Run) hasAllVersionsOf(d Definition) bool {
	if r.Coverage == NamedPackages && d.Stamp != nil {
		return !slices.ContainsFunc(d.Stamp.Packages, func(path string) bool { return !r.HasPackage(path) })
	}
	return r.Coverage != SomePackages
}

const pruneHint = "if it is meant to go, run again with --prune; otherwise check the packages, the build tags and the input"

func lostCRD(d Definition) diag.Finding {
	return diag.Errorf(diag.Position{File: d.Path}, "crd-lost",
		"%s would be removed, and a GitOps tool would then delete every %s in the cluster", d.name(), d.Kind).
		About(diag.Resource{Group: d.Group, Kind: d.Kind})
}

func lostVersion(d Definition, version string, mayPrune bool) diag.Finding {
	f := diag.Errorf(diag.Position{File: d.Path}, "version-lost",
		"%s would lose its version %s: its clients would fail, and a GitOps tool would delete or fail on every resource that is written in it",
		d.Kind, version).About(diag.Resource{Group: d.Group, Kind: d.Kind, Version: version})
	if mayPrune {
		return f.WithHint(pruneHint)
	}
	return f.WithHint("run the configuration that wrote the file, with the packages of all its versions")
}

func (d Definition) name() string { return strings.TrimSuffix(d.Kind+"."+d.Group, ".") }
