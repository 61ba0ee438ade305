//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// projectRoot is the working folder of every program that a test runs.
const projectRoot = ".."

func TestMain(m *testing.M) {
	bin, err := os.MkdirTemp("", "crdpatch-e2e-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(bin)

	build := exec.CommandContext(context.Background(), "go", "build", "-o", bin, projectRoot+"/cmd/crdpatch")
	if out, err := build.CombinedOutput(); err != nil {
		log.Panicf("building crdpatch: %v\n%s", err, out)
	}
	path := append([]string{bin}, filepath.SplitList(os.Getenv("KUBEBUILDER_ASSETS"))...)
	if err := os.Setenv("PATH", strings.Join(append(path, os.Getenv("PATH")), string(filepath.ListSeparator))); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// command prepares crdpatch or an installed program. It is killed when the test ends.
func command(t testing.TB, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	if cmd.Err != nil {
		t.Fatalf("%v\nrun: KUBEBUILDER_ASSETS=$(hack/install-tools.sh) make e2e", cmd.Err)
	}
	cmd.Dir = projectRoot
	return cmd
}

// run returns a program's standard output. If it fails, the error holds its standard error.
func run(t testing.TB, stdin []byte, program string, args ...string) (string, error) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := command(t, program, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(stdout), err
}

// absolute returns the place of a path in the project.
func absolute(t testing.TB, path string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join(projectRoot, path))
	must(t, err)
	return path
}
