package output_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/output"
)

func ExamplePlan_Check() {
	plan := output.Plan{Files: []output.File{{Path: "absent.yaml", Data: []byte("a: 1\n")}}}
	drift, _ := plan.Check()
	fmt.Println(drift[0])
	// Output: absent.yaml: error: the file is missing [drift]
}

// inFolder makes a new working folder with the given files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	err := filepath.WalkDir(".", func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(path)
			got[filepath.ToSlash(path)] = string(content)
		}
		return err
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestWriteReplacesAddsAndDeletes(t *testing.T) {
	const abandoned, inUse = ".crdpatch-1.tmp", ".crdpatch-2.tmp"
	inFolder(t, map[string]string{"a": "old", "stale": "old", "crlf": "same\r\n", abandoned: "", inUse: ""})
	if err := os.Chtimes(abandoned, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	plan := output.Plan{
		Files: []output.File{{Path: "a", Data: []byte("new")}, {Path: "dir/b", Data: []byte("new")}, {Path: "crlf", Data: []byte("same\n")}},
		Stale: []string{"stale"},
	}
	if err := plan.Write(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, map[string]string{"a": "new", "dir/b": "new", "crlf": "same\r\n", inUse: ""})
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for last, ctx := range map[string]context.Context{"stale/under-a-file": t.Context(), "interrupted": cancelled} {
		before := map[string]string{"a": "old", "stale": "old"}
		inFolder(t, before)
		plan := output.Plan{Files: []output.File{{Path: "a", Data: []byte("new")}, {Path: last, Data: []byte("new")}}, Stale: []string{"stale"}}
		if plan.Write(ctx) == nil {
			t.Errorf("%s: the write succeeded", last)
		}
		wantFiles(t, before)
	}
}

func TestCheckShowsWholeLinesBelowTheHeader(t *testing.T) {
	long := strings.Repeat("word ", 30)
	inFolder(t, map[string]string{"a": "# 1 byte\nsame\n" + long + "is\nsame\n"})
	drift, err := output.Plan{Files: []output.File{{Path: "a", Data: []byte("# 2 bytes\nsame\n" + long + "was\nsame\n")}}}.Check()
	if err != nil || len(drift) != 1 || drift[0].Line != 3 || !strings.Contains(drift[0].Message, "word was") {
		t.Errorf("got %v, %v", drift, err)
	}
}
