package validate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/crdpatch/crdpatch/internal/source/kustomization"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// treeReader turns files and folders into the documents that would be applied.
type treeReader struct {
	Request
	use func([]input) error
	// within is the top of the repository, if that is no git checkout.
	within string

	files    []string
	skipped  []skippedPath
	findings diag.List

	// kustomizations has those that have been read, by their folder. used has all that they refer to.
	kustomizations map[string]kustomization.File
	used           map[string]bool
	// built has the folders that have been tried, and fails those of them with a mistake.
	built, fails map[string]bool
	sources      sourceFiles
}

func (t *treeReader) read(ctx context.Context, paths []string) error {
	l, err := list(ctx, paths, t.Exclude)
	if err != nil {
		return err
	}
	t.kustomizations = map[string]kustomization.File{}
	t.used = map[string]bool{}
	t.built = map[string]bool{}
	t.fails = map[string]bool{}
	t.sources = sourceFiles{}
	for _, dir := range l.charts {
		t.skipped = append(t.skipped, skippedPath{dir, "Helm templates"})
	}
	// A patch that is named alone, as by a commit hook, is checked through its kustomization.
	l.named = slices.DeleteFunc(l.named, func(file string) bool {
		owner := patchedBy(file)
		if owner != "" && !slices.Contains(l.kustomizations, owner) {
			l.kustomizations = append(l.kustomizations, owner)
		}
		return owner != ""
	})
	for _, file := range l.kustomizations {
		t.note(file)
	}
	for _, file := range l.kustomizations {
		if !t.used[filepath.Dir(file)] {
			if err := t.build(ctx, filepath.Dir(file)); err != nil {
				return err
			}
		}
	}
	// Those that only refer to each other.
	for _, file := range l.kustomizations {
		if dir := filepath.Dir(file); !t.built[dir] && t.leadsTo(dir, dir, map[string]bool{}) {
			if err := t.build(ctx, dir); err != nil {
				return err
			}
		}
	}
	return t.readFiles(ctx, l)
}

// note reads a kustomization, and those that it refers to.
func (t *treeReader) note(file string) {
	if _, known := t.kustomizations[filepath.Dir(file)]; known {
		return
	}
	k := kustomization.Read(file)
	t.kustomizations[filepath.Dir(file)] = k
	for _, reference := range slices.Concat(k.Resources, k.Others) {
		t.used[reference] = true
		if inner := kustomizationIn(reference); inner != "" {
			t.note(inner)
		}
	}
}

func (t *treeReader) leadsTo(from, to string, seen map[string]bool) bool {
	seen[from] = true
	return slices.ContainsFunc(t.kustomizations[from].Resources, func(next string) bool {
		return next == to || !seen[next] && t.leadsTo(next, to, seen)
	})
}

func kustomizationIn(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// patchedBy returns the kustomization beside or just above a file that has it as something other than a resource, or
// "".
func patchedBy(file string) string {
	for _, dir := range []string{filepath.Dir(file), filepath.Join(filepath.Dir(file), "..")} {
		if owner := kustomizationIn(dir); owner != "" &&
			slices.Contains(kustomization.Read(owner).Others, filepath.Clean(file)) {
			return owner
		}
	}
	return ""
}

func (t *treeReader) skip(file, reason, hint string) {
	t.skipped = append(t.skipped, skippedPath{file, reason})
	if t.RequireCRDs && hint != "" {
		t.findings = append(t.findings,
			diag.Errorf(diag.Position{File: file}, "not-checked", "this is not checked: %s", reason).WithHint(hint))
	}
}

// build checks the result of one kustomization. If there is none, it goes on to the bases.
func (t *treeReader) build(ctx context.Context, dir string) error {
	k, exists := t.kustomizations[dir]
	if !exists || t.built[dir] {
		return nil
	}
	t.built[dir] = true
	t.files = append(t.files, k.Path)
	if k.IsComponent {
		t.skip(k.Path, "a Component that no kustomization here uses", "")
		return nil
	}
	if k.IsEmpty {
		t.skip(k.Path, "it is empty", "")
		return nil
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	from := builtFrom{kustomization: k.Path, sources: t.sources, read: new([]string)}
	resolved, _ := filepath.EvalSymlinks(absolute) // kustomize reports a failure.
	resources, err := kustomization.Build(ctx, absolute, kustomization.Options{
		Remote: t.RemoteBases, Origins: true, Within: t.repositoryOf(resolved),
		OnRead: func(file string) {
			if relative, err := filepath.Rel(resolved, file); err == nil {
				*from.read = append(*from.read, filepath.Join(dir, relative))
			}
		},
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, file := range *from.read {
		t.used[file] = true
	}
	if err != nil {
		return t.buildBases(ctx, k, *from.read, err)
	}
	inputs := make([]input, len(resources))
	for i, resource := range resources {
		built := from
		if resource.Origin != "" {
			built.origin = filepath.Join(dir, resource.Origin)
		}
		inputs[i] = input{&yamldoc.Document{File: k.Path, Value: resource.Value}, &built}
	}
	return t.use(inputs)
}

// buildBases reports why a build failed, unless a base fails too: that mistake is then reported once, at the base.
func (t *treeReader) buildBases(ctx context.Context, k kustomization.File, read []string, failure error) error {
	baseFails := false
	for _, dir := range k.Resources {
		if err := t.build(ctx, dir); err != nil {
			return err
		}
		baseFails = baseFails || t.fails[dir]
	}
	switch {
	case errors.Is(failure, kustomization.ErrRemote):
		t.skip(k.Path, failure.Error()+", which only --remote-bases fetches", "pass --remote-bases, or --exclude it")
		return nil
	case errors.Is(failure, kustomization.ErrPlugin):
		t.skip(k.Path, failure.Error(), "pipe its build into validate, and --exclude it")
		return nil
	}
	t.fails[filepath.Dir(k.Path)] = true
	if baseFails {
		return nil
	}
	// kustomize stops at a file that is not YAML, and names no line.
	if last := len(read) - 1; last >= 0 && yamldoc.HasExtension(read[last]) {
		if _, findings := yamldoc.ReadFile(read[last], nil); findings.HasErrors() {
			t.findings = append(t.findings, findings...)
			return nil
		}
	}
	t.findings = append(t.findings, kustomization.Failure(k.Path, failure))
	return nil
}

// repositoryOf returns the top of the repository that holds an absolute folder, or "".
func (t *treeReader) repositoryOf(dir string) string {
	if t.within != "" {
		top, _ := filepath.EvalSymlinks(t.within)
		return top
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}
