package verify

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// job is a bundle and what it is held to.
type job struct {
	ref        string
	clientSide bool
	examples   []*yamldoc.Document
}

// plan returns a job for each of refs, or else for each configured bundle, and the findings about the examples.
func plan(ctx context.Context, cfg *config.Config, refs []string) ([]job, diag.List, error) {
	targets := slices.DeleteFunc(cfg.Targets(""), func(t config.Target) bool { return t.Helm != nil })
	if len(refs) == 0 {
		for _, target := range targets {
			if _, err := os.Stat(target.Dir); errors.Is(err, fs.ErrNotExist) {
				return nil, nil, diag.Usagef(`%s does not exist: run "crdpatch generate" first, or name a bundle`,
					target.Dir)
			}
			refs = append(refs, target.Dir)
		}
	}
	if len(refs) == 0 {
		return nil, nil, diag.Usagef("%s switches every bundle off: name a bundle to verify", cfg.File)
	}

	var jobs []job
	var examples []*yamldoc.Document
	var findings diag.List
	for n, ref := range refs {
		if slices.Contains(refs[:n], ref) {
			continue
		}
		j := job{ref: ref}
		if i := slices.IndexFunc(targets, func(t config.Target) bool { return namesFolder(ref, t.Dir) }); i >= 0 {
			if examples == nil {
				var err error
				examples, findings, err = readExamples(ctx, cfg)
				if err != nil {
					return nil, nil, err
				}
			}
			j.clientSide = targets[i].ClientSide
			j.examples = slices.DeleteFunc(slices.Clone(examples), func(e *yamldoc.Document) bool {
				return !covers(targets[i], e)
			})
		}
		jobs = append(jobs, j)
	}
	return jobs, findings, nil
}

// namesFolder reports whether ref is dir or its kustomization, however it is spelt.
func namesFolder(ref, dir string) bool {
	if bundle.IsKustomization(ref) {
		ref = filepath.Dir(ref)
	}
	named, err := os.Stat(ref)
	if err != nil {
		return false
	}
	configured, err := os.Stat(dir)
	return err == nil && os.SameFile(named, configured)
}

// covers reports whether a bundle is meant to have the kind of an example.
func covers(target config.Target, example *yamldoc.Document) bool {
	kind := GroupKind(example)
	return len(target.Kinds) == 0 || slices.Contains(target.Kinds, kind.Kind) ||
		slices.Contains(target.Kinds, kind.String())
}

func readExamples(ctx context.Context, cfg *config.Config) ([]*yamldoc.Document, diag.List, error) {
	var examples []*yamldoc.Document
	var findings diag.List
	for i, path := range cfg.Examples {
		at := cfg.Position("examples", i)
		documents, problems, err := yamldoc.Read(ctx, []string{cfg.Resolve(path)}, nil)
		if missing, ok := errors.AsType[*diag.UsageError](err); ok {
			missing.Findings[0].Position = at
			missing.Findings[0].Code = config.Code
		}
		if err != nil {
			return nil, nil, err
		}
		// A folder of samples often has a kustomization that lists them.
		documents = slices.DeleteFunc(documents, func(d *yamldoc.Document) bool {
			return bundle.IsKustomization(d.File)
		})
		if len(documents) == 0 && !problems.HasErrors() {
			problems = append(problems, diag.Errorf(at, "no-examples", "%s holds no example", path).
				WithHint("add a .yaml, .yml or .json file there, or remove the path"))
		}
		examples = append(examples, documents...)
		findings = append(findings, problems...)
	}
	return examples, findings, nil
}
