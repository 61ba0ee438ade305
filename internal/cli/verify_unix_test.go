//go:build unix

package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestInterruptedVerifyLeavesNothing(t *testing.T) {
	// Each delay meets the server at another stage of its start.
	for _, delay := range []time.Duration{0, 50 * time.Millisecond, 150 * time.Millisecond, time.Second} {
		temp := t.TempDir()
		var output bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "crdpatch", "verify", "-")
		cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "TMPDIR="+temp), &output, &output
		// The pipe stays open, so only the signal can end the run.
		if _, err := cmd.StdinPipe(); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		files := func() []string {
			names, _ := filepath.Glob(filepath.Join(temp, "*"))
			return names
		}
		for deadline := time.Now().Add(time.Minute); len(files()) == 0; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the server made no folder")
			}
		}
		time.Sleep(delay)
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		err := cmd.Wait()
		if cmd.ProcessState.ExitCode() != exitFailure || output.String() != "error: interrupted [failure]\n" || len(files()) > 0 {
			t.Errorf("after %v: %v, printed %q, left %v", delay, err, &output, files())
		}
	}
}

func TestVerifyUnderLimits(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pets.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Pet, plural: pets},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	// With no room for a file, etcd cannot make its database.
	for limit, want := range map[string]int{"-v 8000000": exitOK, "-f 1": exitFailure} {
		temp := t.TempDir()
		cmd := exec.CommandContext(t.Context(), "sh", "-c", "ulimit "+limit+" && exec crdpatch verify -")
		cmd.Env = append(os.Environ(), "TMPDIR="+temp)
		cmd.Stdin = strings.NewReader(crd)
		output, _ := cmd.CombinedOutput()
		left, err := os.ReadDir(temp)
		if cmd.ProcessState.ExitCode() != want || len(left) > 0 || err != nil || bytes.Contains(output, []byte("panic")) {
			t.Errorf("ulimit %s: exit %d, printed %q, left %v", limit, cmd.ProcessState.ExitCode(), output, left)
		}
	}
}
