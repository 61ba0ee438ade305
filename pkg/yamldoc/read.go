package yamldoc

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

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
	files, err := Files(paths)
	if err != nil {
		return nil, nil, err
	}
	documents, findings := make([][]*Document, len(files)), make([]diag.List, len(files))
	done := make(chan error, 1)
	// In the background, since nothing interrupts a read from a terminal or a pipe.
	go func() {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, file := range files {
			group.Go(func() error {
				if ctx.Err() == nil {
					documents[i], findings[i] = ReadFile(file, stdin)
				}
				return ctx.Err()
			})
		}
		done <- group.Wait()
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
			seen[clean], files = true, append(files, file)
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
			if err == nil && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(file))) {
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

var extensions = []string{".yaml", ".yml", ".json"}

// ReadFile parses one file, or stdin if path is Stdin. With Files, it serves callers that cannot hold every document
// at once.
func ReadFile(path string, stdin io.Reader) ([]*Document, diag.List) {
	if path == Stdin {
		return parseReader(StdinName, stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close()
	return parseReader(path, file)
}

func parseReader(name string, reader io.Reader) ([]*Document, diag.List) {
	if reader == nil {
		return nil, unreadable(name, errors.New("standard input is not available here"))
	}
	data, err := io.ReadAll(io.LimitReader(reader, MaxBytes+1))
	if err != nil {
		return nil, unreadable(name, err)
	}
	return Parse(name, data)
}

func unreadable(name string, err error) diag.List {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	return diag.List{diag.Errorf(diag.Position{File: name}, CodeUnreadable, "cannot read the file: %v", err)}
}
