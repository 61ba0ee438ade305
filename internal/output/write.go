package output

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A staged file is hidden, and has no extension that kubectl or kustomize would read.
const stagedPattern = ".crdpatch-*.tmp"

// Write carries out the plan. If it fails before the renames at its end, the old files are untouched.
func (p Plan) Write(ctx context.Context) error {
	p.Files = slices.Clone(p.Files)
	for i, file := range p.Files {
		// A rename would replace a symbolic link, and not the file that it leads to.
		if info, err := os.Lstat(file.Path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			p.Files[i].Path = realPath(file.Path)
		}
	}
	staged := map[string]string{}
	defer func() {
		for _, temporary := range staged {
			_ = os.Remove(temporary) // The error that stopped the run matters more.
		}
	}()
	for _, file := range p.Files {
		old, err := current(file.Path)
		if err == nil && bytes.Equal(old, file.Data) {
			continue
		}
		if err == nil || isMissing(err) {
			staged[file.Path], err = stage(file)
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Path, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}

	folders := map[string]bool{}
	for _, file := range p.Files {
		folders[filepath.Dir(file.Path)] = true
		if temporary, ok := staged[file.Path]; ok {
			if err := os.Rename(temporary, file.Path); err != nil {
				return err
			}
			delete(staged, file.Path)
		}
	}
	for _, path := range p.Stale {
		if err := os.Remove(path); err != nil && !isMissing(err) {
			return err
		}
	}
	for folder := range folders {
		removeLeftovers(folder)
	}
	return nil
}

func stage(file File) (temporary string, err error) {
	folder := filepath.Dir(file.Path)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(file.Path); err == nil {
		mode = info.Mode().Perm()
	}
	out, err := os.CreateTemp(folder, stagedPattern)
	if err != nil {
		return "", err
	}
	_, err = out.Write(file.Data)
	return out.Name(), errors.Join(err, out.Chmod(mode), out.Close())
}

// removeLeftovers deletes what a killed run staged. Anything recent may belong to a run that is still going.
func removeLeftovers(folder string) {
	names, _ := fs.Glob(os.DirFS(folder), stagedPattern) // The pattern is valid.
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(path) // Another run may have been first.
		}
	}
}
