package crdpatch_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/mod/modfile"
)

// TestProgramInAnotherModule runs the program in docs/pipeline.md.
func TestProgramInAnotherModule(t *testing.T) {
	t.Parallel()
	project, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	read := func(path ...string) string {
		text, err := os.ReadFile(filepath.Join(path...))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	_, program, _ := strings.Cut(read(project, "docs/pipeline.md"), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	if lines := strings.Count(program, "\n"); lines >= 30 {
		t.Errorf("the program has %d lines", lines)
	}

	// The module has this project's requirements, which are already downloaded.
	module, err := modfile.Parse("go.mod", []byte(read(project, "go.mod")), nil)
	if err != nil {
		t.Fatal(err)
	}
	ours := module.Module.Mod.Path
	err = errors.Join(module.AddModuleStmt("example.com/tool"), module.AddRequire(ours, "v0.0.0"), module.AddReplace(ours, "", project, ""))
	dir := t.TempDir()
	err = errors.Join(err, os.CopyFS(dir, fstest.MapFS{
		"go.mod":  {Data: modfile.Format(module.Syntax)},
		"go.sum":  {Data: []byte(read(project, "go.sum"))},
		"main.go": {Data: []byte(program)},
		"crds/box.yaml": {Data: []byte(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boxes.example.com}
spec: {group: example.com, scope: Cluster, names: {kind: Box, plural: boxes}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer, default: 7}}}}}]}`)},
	}))
	if err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), "go", "run", ".")
	run.Dir = dir
	out, err := run.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "box.yaml:4:1: warning: the defaults are dropped [no-defaults]] <nil>") {
		t.Fatalf("%v: %s", err, out)
	}
	if crd := read(dir, "out/full/example.com_boxes.yaml"); !strings.Contains(crd, "size:") || strings.Contains(crd, "default:") {
		t.Errorf("the pass did not reach the bundle:\n%s", crd)
	}
}
