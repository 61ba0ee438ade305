package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/rules"
	"github.com/crdpatch/crdpatch/pkg/verify"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// verifyJob is a bundle and what it is held to.
type verifyJob struct {
	ref        string
	clientSide bool
	examples   []*yamldoc.Document
	compiler   *rules.Compiler
}

// planVerify returns a job for each of refs, or else for each configured bundle, and the findings about the examples.
func planVerify(ctx context.Context, cfg *config.Config, refs []string) ([]verifyJob, diag.List, error) {
	targets := cfg.Targets("")
	if len(refs) == 0 {
		for _, target := range targets {
			if _, err := os.Stat(target.Dir); errors.Is(err, fs.ErrNotExist) {
				return nil, nil, diag.Usagef(`%s does not exist: run "crdpatch generate" first, or name a bundle`, target.Dir)
			}
			refs = append(refs, target.Dir)
		}
	}
	if len(refs) == 0 {
		return nil, nil, diag.Usagef("%s switches every bundle off: name a bundle to verify", cfg.File)
	}

	var jobs []verifyJob
	var examples []*yamldoc.Document
	var findings diag.List
	for n, ref := range refs {
		if slices.Contains(refs[:n], ref) {
			continue
		}
		job := verifyJob{ref: ref}
		if i := slices.IndexFunc(targets, func(t config.Target) bool { return namesFolder(ref, t.Dir) }); i >= 0 {
			if examples == nil {
				var err error
				if examples, findings, err = readExamples(ctx, cfg); err != nil {
					return nil, nil, err
				}
			}
			job.clientSide = targets[i].ClientSide
			job.examples = slices.DeleteFunc(slices.Clone(examples), func(e *yamldoc.Document) bool { return !covers(targets[i], e) })
		}
		jobs = append(jobs, job)
	}
	for _, example := range examples {
		if !slices.ContainsFunc(targets, func(t config.Target) bool { return covers(t, example) }) {
			findings = append(findings, diag.Errorf(example.Position("kind"), verify.CodeExampleUnserved, "no bundle has the kind %q", example.Text("kind")).
				WithHint("add it to the kinds of a bundle, or move the document out of the examples"))
		}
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
	kind := verify.GroupKind(example)
	return len(target.Kinds) == 0 || slices.Contains(target.Kinds, kind.Kind) || slices.Contains(target.Kinds, kind.String())
}

func readExamples(ctx context.Context, cfg *config.Config) ([]*yamldoc.Document, diag.List, error) {
	var examples []*yamldoc.Document
	var findings diag.List
	for i, path := range cfg.Examples {
		at := cfg.Position("examples", i)
		documents, problems, err := yamldoc.Read(ctx, []string{cfg.Resolve(path)}, nil)
		if missing, ok := errors.AsType[*diag.UsageError](err); ok {
			missing.Findings[0].Position, missing.Findings[0].Code = at, config.Code
		}
		if err != nil {
			return nil, nil, err
		}
		// A folder of samples often has a kustomization that lists them.
		documents = slices.DeleteFunc(documents, func(d *yamldoc.Document) bool { return bundle.IsKustomization(d.File) })
		if len(documents) == 0 && !problems.HasErrors() {
			problems = append(problems, diag.Errorf(at, "no-examples", "%s holds no example", path).
				WithHint("add a .yaml, .yml or .json file there, or remove the path"))
		}
		examples, findings = append(examples, documents...), append(findings, problems...)
	}
	return examples, findings, nil
}
