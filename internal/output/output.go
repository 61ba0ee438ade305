// Package output puts generated files on disk, or compares them with what is there. No file is ever half-written, and
// nothing is replaced until every new file has been written out in full.
package output

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// File is a file as it should be.
type File struct {
	Path string
	Data []byte
	// Shared says that the file may replace one that someone else wrote. Whoever planned it has kept what that holds.
	Shared bool
}

// Plan is what a run wants on disk.
type Plan struct {
	Files []File
	// Stale are the files to delete.
	Stale []string
}

// Protect returns a [diag.UsageError] if the plan would replace a file of the user's, or of another configuration, or
// write one twice.
func (p Plan) Protect() error {
	seen := map[string]bool{}
	for _, file := range p.Files {
		if seen[realPath(file.Path)] {
			return diag.Usagef("%s would be written twice: give each output its own dir", file.Path)
		}
		seen[realPath(file.Path)] = true
		if file.Shared {
			continue
		}
		old, exists, err := StampOf(file.Path)
		switch {
		case err != nil:
			return err
		case !exists:
		case old == nil:
			return diag.Usagef("%s was not written by crdpatch, and would be overwritten: move it, or send the output elsewhere", file.Path)
		case StampAtTop(file.Data).rivals(old):
			return diag.Usagef("%s was written %s, and would be overwritten: give each configuration its own place for it, or delete it if that one has moved", file.Path, old.origin())
		}
	}
	return nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// current returns a file's content with Unix line ends, which a Windows checkout may have changed.
func current(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if bytes.Contains(data, []byte("\r")) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	return data, err
}
