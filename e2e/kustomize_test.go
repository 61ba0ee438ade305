//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

// publish commits folders of the project to a new repository, tags that v0.0.1, and returns its path.
func publish(t *testing.T, paths ...string) string {
	t.Helper()
	repository := t.TempDir()
	git := func(args ...string) {
		_, err := run(t, nil, "git", append([]string{"--git-dir", filepath.Join(repository, ".git"), "--work-tree", ".",
			"-c", "user.name=e2e", "-c", "user.email=e2e@example.com", "-c", "commit.gpgSign=false", "-c", "tag.gpgSign=false"}, args...)...)
		must(t, err)
	}
	_, err := run(t, nil, "git", "init", repository)
	must(t, err)
	git(append([]string{"add", "--"}, paths...)...)
	git("commit", "-m", "Release")
	git("tag", "v0.0.1")
	return repository
}

func values(t *testing.T, text string) []any {
	t.Helper()
	documents, findings := yamldoc.Parse("output", []byte(text))
	if len(findings) > 0 || len(documents) == 0 {
		t.Fatalf("%d documents, %v", len(documents), findings)
	}
	var all []any
	for _, d := range documents {
		all = append(all, d.Value)
	}
	return all
}

func TestKustomize(t *testing.T) {
	repository := publish(t, "manifests")
	remote := func(folder string) string { return "file://" + repository + "//manifests/" + folder + "?ref=v0.0.1" }

	for _, name := range []string{"full", "minimal"} {
		t.Run(name+" as a remote base equals its single file", func(t *testing.T) {
			overlay := t.TempDir()
			must(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), []byte("resources:\n- "+remote(name)), 0o600))
			built, err := run(t, nil, "kustomize", "build", overlay)
			must(t, err)
			single, err := run(t, nil, "crdpatch", "generate", "--out", "-", "--bundle", name)
			must(t, err)
			if got, want := values(t, built), values(t, single); len(got) != 8 || !reflect.DeepEqual(got, want) {
				t.Errorf("kustomize built %d CRDs, which differ from the %d in the file", len(got), len(want))
			}
		})
	}

	t.Run("an overlay with the remote Component", func(t *testing.T) {
		overlay := t.TempDir()
		must(t, os.CopyFS(overlay, os.DirFS("testdata/overlay")))
		kustomization, err := os.ReadFile("testdata/overlay/kustomization.yaml")
		must(t, err)
		must(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), append(kustomization, "components:\n- "+remote("kustomize")...), 0o600))
		want, err := os.ReadFile("testdata/overlay-built.yaml")
		must(t, err)
		for _, build := range []string{"kustomize build", "kubectl kustomize"} {
			program, verb, _ := strings.Cut(build, " ")
			built, err := run(t, nil, program, verb, overlay)
			must(t, err)
			if diff := cmp.Diff(values(t, string(want)), values(t, built)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", build, diff)
			}
		}
	})
}
