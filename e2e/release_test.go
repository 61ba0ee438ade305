//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// tryOnAnotherModule runs a binary as a new user would.
func tryOnAnotherModule(t *testing.T, binary, version string) {
	t.Helper()
	module := moduleLike(t, ".", "packages: [./api/...]\nexamples: [config/samples]\n")
	must(t, os.CopyFS(module, os.DirFS("testdata/operator")))
	for _, step := range [][2]string{
		{"--version", "crdpatch version " + version},
		{"generate", "manifests/minimal: 1 CRD"},
		{"verify", "manifests/minimal: ok for plain kubectl apply: 1 CRD, 1 example"},
		{"completion bash", "__start_crdpatch"},
	} {
		cmd := command(t, binary, strings.Fields(step[0])...)
		cmd.Dir = module
		if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), step[1]) {
			t.Errorf("%s: %v, and no %q in:\n%.2000s", step[0], err, step[1], out)
		}
	}
}

func TestGoInstallFromGit(t *testing.T) {
	const module = "github.com/crdpatch/crdpatch"
	repository, clone, bin := publish(t, "go.mod", "go.sum", "cmd", "internal", "pkg"), t.TempDir(), t.TempDir()
	_, err := run(t, nil, "git", "clone", "file://"+repository, clone)
	must(t, err)
	install := command(t, "go", "install", "-buildvcs=true", module+"/cmd/crdpatch")
	install.Dir, install.Env = clone, append(os.Environ(), "GOBIN="+bin)
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	tryOnAnotherModule(t, filepath.Join(bin, "crdpatch"), "v0.0.1")
}

func TestDist(t *testing.T) {
	dist, unpacked := t.TempDir(), t.TempDir()
	_, err := run(t, nil, "make", "dist", "VERSION=v9.8.7", "DIST="+dist, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	must(t, err)
	check := command(t, "sha256sum", "--check", "checksums.txt")
	check.Dir = dist
	if out, err := check.CombinedOutput(); err != nil || strings.Count(string(out), ": OK") != 3 {
		t.Fatalf("want an archive and two bundles: %v\n%s", err, out)
	}
	_, err = run(t, nil, "tar", "-xzf", filepath.Join(dist, "crdpatch_v9.8.7_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"), "-C", unpacked)
	must(t, err)
	tryOnAnotherModule(t, filepath.Join(unpacked, "crdpatch"), "v9.8.7")
}
