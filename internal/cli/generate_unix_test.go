//go:build unix

package cli

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// filesIn returns the content of each file below dir. With hidden unset it passes over what a run has staged.
func filesIn(t *testing.T, dir string, hidden bool) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (hidden || !strings.HasPrefix(entry.Name(), ".")) {
			var content []byte
			content, err = os.ReadFile(path)
			files[strings.TrimPrefix(path, dir)] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestNoFileIsEverHalfWritten(t *testing.T) {
	// prepare returns a run of generate on our own API, after a line of shell.
	prepare := func(out, shell string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", shell+`exec crdpatch generate --out "$0"`, out)
		cmd.Dir = filepath.Join("..", "..")
		return cmd
	}
	fresh := t.TempDir()
	if output, err := prepare(fresh, "").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	next, old := filesIn(t, fresh, true), map[string]string{"/full/mine.yaml": "# The user's own.\n"}
	for name, content := range next {
		header, _, _ := strings.Cut(content[:min(len(content), 300)], "\napiVersion:")
		old[name] = header + "\nold\n"
	}
	next["/full/mine.yaml"] = old["/full/mine.yaml"]
	outdated := func(t *testing.T) string {
		out := t.TempDir()
		for name, content := range old {
			if err := os.MkdirAll(filepath.Dir(out+name), 0o700); err != nil {
				t.Fatal(err)
			} else if err := os.WriteFile(out+name, []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		return out
	}

	t.Run("killed", func(t *testing.T) {
		for _, delay := range []time.Duration{0, 5 * time.Millisecond, 15 * time.Millisecond} {
			out := outdated(t)
			cmd := prepare(out, "")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			for staged := []string(nil); staged == nil && len(ended) == 0; time.Sleep(time.Millisecond) {
				staged, _ = filepath.Glob(out + "/full/.crdpatch-*")
			}
			time.Sleep(delay)
			_ = cmd.Process.Kill() // It may have ended.
			t.Log("the run ended with", <-ended)
			got := filesIn(t, out, false)
			for name := range old {
				if got[name] != old[name] && got[name] != next[name] || len(got) != len(old) {
					t.Errorf("after %v, %s is neither the old file nor the new, among %d files", delay, name, len(got))
				}
			}
		}
	})

	t.Run("out of room", func(t *testing.T) {
		// A limit on the size of files fails a write halfway, as a full disk does.
		out := outdated(t)
		cmd := prepare(out, "ulimit -f 2048; ")
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != exitFailure || !bytes.Contains(output, []byte("cannot write "+out)) || !maps.Equal(filesIn(t, out, true), old) {
			t.Errorf("%v changed files, or did not say why it failed:\n%s", cmd.ProcessState, output)
		}
	})

	t.Run("two at once", func(t *testing.T) {
		out := outdated(t)
		first := prepare(out, "")
		if err := first.Start(); err != nil {
			t.Fatal(err)
		}
		if second, first := prepare(out, "").Run(), first.Wait(); first != nil || second != nil || !maps.Equal(filesIn(t, out, true), next) {
			t.Errorf("the runs ended with %v and %v, or left other files than one run does", first, second)
		}
	})
}
