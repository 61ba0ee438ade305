package validate

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// readFiles checks the files that no kustomization refers to.
func (t *treeReader) readFiles(ctx context.Context, l listing) error {
	files := slices.DeleteFunc(l.files, func(file string) bool {
		if t.isIdlePatch(file) {
			t.skip(file, "a patch that no kustomization uses", "")
			return true
		}
		return t.used[file]
	})
	files = append(files, l.named...)
	for _, file := range files {
		if file == yamldoc.Stdin {
			file = yamldoc.StdinName
		}
		t.files = append(t.files, file)
	}
	return yamldoc.ReadInBatches(ctx, files, os.Stdin, func(b yamldoc.Batch) error {
		isForeign := map[string]bool{}
		for _, f := range b.Findings {
			if _, known := isForeign[f.File]; !known {
				isForeign[f.File] = f.File != yamldoc.StdinName && !slices.Contains(l.named, f.File) && t.isForeign(f)
			}
			if !isForeign[f.File] {
				t.findings = append(t.findings, f)
			}
		}
		var inputs []input
		for _, d := range b.Documents {
			if !isForeign[d.File] {
				inputs = append(inputs, input{Document: d})
			}
		}
		return t.use(inputs)
	})
}

// isIdlePatch reports whether a file below a kustomization is a patch that is switched off, as scaffolds leave many.
func (t *treeReader) isIdlePatch(file string) bool {
	if len(t.kustomizations) == 0 || t.used[file] {
		return false
	}
	for _, dir := range []string{filepath.Dir(file), filepath.Dir(filepath.Dir(file))} {
		if k, exists := t.kustomizations[dir]; exists {
			name, _ := filepath.Rel(dir, file) // It is below.
			return strings.Contains(strings.ToLower(name), "patch") ||
				strings.Contains(k.Text, "path: "+filepath.ToSlash(name))
		}
	}
	return false
}

var (
	objectKeys     = regexp.MustCompile(`\bapiVersion["']?\s*:|(?m)^metadata:`)
	templateSyntax = regexp.MustCompile(`(?m)^\s*(\{\{|\{%)|: +\{\{|- +\{\{`)
)

// isForeign reports whether a file in a folder has a finding only because it is not meant as plain YAML for a cluster.
func (t *treeReader) isForeign(f diag.Finding) bool {
	if f.Code != yamldoc.CodeSyntax && f.Code != yamldoc.CodeDuplicateKey {
		return false
	}
	data, err := os.ReadFile(f.File)
	data = bytes.ReplaceAll(data, []byte{0}, nil) // It may be UTF-16.
	switch {
	case err != nil:
		return false
	case !objectKeys.Match(data):
		if f.Code == yamldoc.CodeSyntax {
			t.skip(f.File, "it is not YAML, and has no apiVersion", "")
		}
		return true
	case f.Code == yamldoc.CodeSyntax && templateSyntax.Match(data):
		t.skip(f.File, "a template", "pipe its result into validate, and --exclude it")
		return true
	}
	return false
}
