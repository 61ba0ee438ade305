package yamldoc

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

const (
	// Stdin is the path that stands for standard input.
	Stdin = "-"
	// StdinName is the file name of standard input in positions.
	StdinName = "<stdin>"
)

// Read parses the Files of paths in parallel, and returns their documents in order. stdin may be nil if no path is
// Stdin.
func Read(ctx context.Context, paths []string, stdin io.Reader) ([]*Document, diag.List, error) {
	return read(ctx, paths, stdin, nil)
}

// ReadSchemas is [Read], many times faster on CRDs. Equal values of the key "properties" may be one map, and must not
// be changed.
func ReadSchemas(ctx context.Context, paths []string, stdin io.Reader) ([]*Document, diag.List, error) {
	return read(ctx, paths, stdin, newBlocks())
}

func read(ctx context.Context, paths []string, stdin io.Reader, shared *blocks) ([]*Document, diag.List, error) {
	files, err := Files(paths)
	if err != nil {
		return nil, nil, err
	}
	return readFiles(ctx, files, stdin, shared)
}

func readFiles(ctx context.Context, files []string, stdin io.Reader, shared *blocks) ([]*Document, diag.List, error) {
	documents := make([][]*Document, len(files))
	findings := make([]diag.List, len(files))
	done := make(chan error, 1)
	// In the background, since nothing interrupts a read from a terminal or a pipe.
	go func() {
		done <- parallel.Each(ctx, "reading files", len(files), func(i int) error {
			documents[i], findings[i] = readFile(files[i], stdin, shared)
			return nil
		})
	}()
	select {
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case err := <-done:
		return slices.Concat(documents...), slices.Concat(findings...), err
	}
}

// Files replaces each folder in paths by the .yaml, .yml and .json files at any depth in it, sorted, and drops
// repeats. A path that does not exist is a [diag.UsageError].
func Files(paths []string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	add := func(file string) {
		if clean := filepath.Clean(file); !seen[clean] {
			seen[clean] = true
			files = append(files, file)
		}
	}
	for _, path := range paths {
		if path == Stdin {
			add(path)
			continue
		}
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			return nil, diag.Usagef("%s: no such file or folder", path)
		case err != nil:
			return nil, err
		case !info.IsDir():
			add(path)
			continue
		}
		// The separator makes the walk follow a path that is itself a symbolic link.
		err = filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && HasExtension(file) {
				add(file)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// HasExtension reports whether a file's name says YAML or JSON.
func HasExtension(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file)))
}

// ReadFile parses one file, or stdin if path is Stdin.
func ReadFile(path string, stdin io.Reader) ([]*Document, diag.List) {
	return readFile(path, stdin, nil)
}

func readFile(path string, reader io.Reader, shared *blocks) ([]*Document, diag.List) {
	var data bytes.Buffer
	if path == Stdin {
		path = StdinName
		if reader == nil {
			return nil, unreadable(path, errors.New("standard input is not available here"))
		}
	} else {
		file, err := os.Open(path)
		if err != nil {
			return nil, unreadable(path, err)
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil {
			data.Grow(int(min(info.Size(), MaxBytes)) + bytes.MinRead)
		}
		reader = file
	}
	if _, err := data.ReadFrom(io.LimitReader(reader, MaxBytes+1)); err != nil {
		return nil, unreadable(path, err)
	}
	return parse(path, data.Bytes(), shared)
}

func unreadable(name string, err error) diag.List {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return diag.List{diag.Errorf(diag.Position{File: name}, CodeUnreadable, "cannot read the file: %v", err)}
}
