package yamldoc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

func TestRead(t *testing.T) {
	t.Chdir(t.TempDir())
	err := os.CopyFS(".", fstest.MapFS{
		"dir/b.yml":       {Data: []byte("b: 1")},
		"dir/a/deep.json": {Data: []byte(`{"a": 1}`)},
		"dir/broken.yaml": {Data: []byte("a: [")},
		"dir/c.YAML":      {Data: []byte("c: 1")},
		"dir/README.md":   {Data: []byte("skipped: 1")},
		"named.txt":       {Data: []byte("d: 1")},
	})
	if err = errors.Join(err, os.Symlink("dir", "link"), os.Symlink("gone", "dir/dangling.yaml")); err != nil {
		t.Fatal(err)
	}
	documents, findings, err := Read(t.Context(), []string{"named.txt", "link", "-", "./link/b.yml"}, strings.NewReader("e: 1"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range documents {
		got = append(got, filepath.ToSlash(d.File))
	}
	for _, f := range findings {
		got = append(got, filepath.ToSlash(f.File)+" "+f.Code)
	}
	want := []string{
		"named.txt", "link/a/deep.json", "link/b.yml", "link/c.YAML", "<stdin>", "link/broken.yaml syntax", "link/dangling.yaml unreadable",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMissingPathIsAUsageError(t *testing.T) {
	_, _, err := Read(t.Context(), []string{filepath.Join(t.TempDir(), "missing")}, nil)
	if usage := new(diag.UsageError); !errors.As(err, &usage) {
		t.Errorf("got %v", err)
	}
}

func TestCancelStopsWaitingForStdin(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stdin, writer := io.Pipe()
	defer writer.Close()
	go func() {
		_, _ = io.WriteString(writer, "a: 1")
		cancel()
	}()
	if _, _, err := Read(ctx, []string{Stdin}, stdin); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReadInBatchesGivesWhatReadDoes(t *testing.T) {
	dir, files := t.TempDir(), fstest.MapFS{}
	for i := range 2*batchFiles + 1 {
		files[fmt.Sprint(i, ".yaml")] = &fstest.MapFile{Data: fmt.Appendf(nil, "a: %d\n---\nb: [\n", i)}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	want, wantFindings, err := Read(t.Context(), []string{dir}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []*Document
	var sizes []int
	var findings diag.List
	names, _ := Files([]string{dir})
	err = ReadInBatches(t.Context(), names, nil, func(b Batch) error {
		got, sizes, findings = append(got, b.Documents...), append(sizes, len(b.Documents)), append(findings, b.Findings...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Document{}, place{})) + cmp.Diff(wantFindings, findings) +
		cmp.Diff([]int{batchFiles, batchFiles, 1}, sizes); diff != "" {
		t.Error(diff)
	}
}
