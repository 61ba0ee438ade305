package bundle_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

func crdNamed(name string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ` + name + `
spec:
  versions:
  - schema:
      openAPIV3Schema: &schema
        description: |
          Two lines,
          and <b>é</b>.
        enum: ["on", "1.0", 1.5, 9007199254740993, null]
  - schema: {openAPIV3Schema: *schema}
`
}

// enterFolderWith makes a new folder with files the working folder.
func enterFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(".", tree); err != nil {
		t.Fatal(err)
	}
}

func TestEveryWayGivesTheSameCRDs(t *testing.T) {
	const namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: zoo}\n"
	enterFolderWith(t, map[string]string{
		"base/kustomization.yaml":   "resources: [b.yaml, sub/a.yaml, local.yaml]",
		"base/b.yaml":               crdNamed("b") + "---\n" + namespace,
		"base/sub/a.yaml":           crdNamed("a"),
		"base/local.yaml":           crdNamed("local\n  annotations: {config.kubernetes.io/local-config: 'true'}"),
		"base/unlisted.yaml":        crdNamed("unlisted"),
		"overlay/kustomization.yml": "resources: [../base]",
		"folder/1.yaml":             crdNamed("b"),
		"folder/2/2.yaml":           namespace + "---\n" + crdNamed("a"),
	})
	for _, args := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -m test", "branch release"} {
		if out, err := exec.CommandContext(t.Context(), "git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	repository, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	remote := "file://" + filepath.ToSlash(repository) + "//base?ref=release"

	var want []any
	for _, c := range []struct{ ref, position string }{
		{"base", "base/b.yaml:1:1"},
		{"base/kustomization.yaml", "base/b.yaml:1:1"},
		{"folder", "folder/1.yaml:1:1"},
		{"overlay", "overlay/kustomization.yml"},
		{remote, remote},
	} {
		crds, findings, err := bundle.Read(t.Context(), c.ref, bundle.ReadOptions{})
		if err != nil || len(findings) > 0 || len(crds) != 2 {
			t.Fatalf("%s: got %d CRDs, %v, %v", c.ref, len(crds), findings, err)
		}
		if got := filepath.ToSlash(crds[0].Position().String()); got != c.position {
			t.Errorf("%s: the first CRD is at %s, want %s", c.ref, got, c.position)
		}
		got := []any{crds[0].Value, crds[1].Value}
		if want == nil {
			want = got
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", c.ref, diff)
		}
	}
}

func TestReadFindings(t *testing.T) {
	enterFolderWith(t, map[string]string{
		"none.yaml":                  "kind: Namespace",
		"broken.yaml":                "a: [",
		"twice.yaml":                 crdNamed("a") + "---\n" + crdNamed("a"),
		"old.yaml":                   strings.Replace(crdNamed("a"), "/v1", "/v1beta1", 1),
		"a.yaml":                     crdNamed("a"),
		"missing/kustomization.yaml": "resources: [gone.yaml]",
		"outside/kustomization.yaml": "resources: [../a.yaml]",
		"typo/kustomization.yaml":    "resorces: [a.yaml]",
		"helm/kustomization.yaml":    "helmCharts: [{name: a}]",
	})
	for ref, want := range map[string]string{
		"none.yaml": "0 no-crds", "broken.yaml": "1 syntax", "twice.yaml": "18 duplicate-crd", "old.yaml": "1 crd-api-version",
		"missing": "0 kustomize", "outside": "0 kustomize", "typo": "0 kustomize", "helm": "0 kustomize",
	} {
		_, findings, err := bundle.Read(t.Context(), ref, bundle.ReadOptions{})
		if err != nil || len(findings) != 1 || !findings.HasErrors() || fmt.Sprint(findings[0].Line, " ", findings[0].Code) != want {
			t.Errorf("%s: got %v, %v, want %s", ref, findings, err, want)
		}
	}
	_, _, err := bundle.Read(t.Context(), "gone", bundle.ReadOptions{})
	if usage := new(diag.UsageError); !errors.As(err, &usage) {
		t.Errorf("a missing path gives %v", err)
	}
}
