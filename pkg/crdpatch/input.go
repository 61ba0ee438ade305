package crdpatch

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// inputFiles is what FromFiles has read.
type inputFiles struct {
	mutex     sync.Mutex
	refs      []string
	paths     []string
	documents map[string][]*yamldoc.Document
}

func (in *inputFiles) addDocuments(ref string, documents []*yamldoc.Document) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.documents == nil {
		in.documents = map[string][]*yamldoc.Document{}
	}
	in.documents[ref] = documents
}

func (in *inputFiles) addPath(path string) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if len(in.paths) == 0 || in.paths[len(in.paths)-1] != path {
		in.paths = append(in.paths, path)
	}
}

func (in *inputFiles) inOrder() []*yamldoc.Document {
	var documents []*yamldoc.Document
	for i, ref := range in.refs {
		if !slices.Contains(in.refs[:i], ref) {
			documents = append(documents, in.documents[ref]...)
		}
	}
	return documents
}

// protect refuses a plan that would replace an input. Files are compared, not names, which links make ambiguous.
func (in *inputFiles) protect(files []output.File) error {
	var infos []os.FileInfo
	if info, err := os.Stdin.Stat(); err == nil && slices.Contains(in.refs, yamldoc.Stdin) {
		infos = append(infos, info)
	}
	for _, path := range in.paths {
		if info, err := os.Stat(path); err == nil {
			infos = append(infos, info)
		}
	}
	for _, file := range files {
		target, err := os.Stat(file.Path)
		if err == nil && slices.ContainsFunc(infos, func(input os.FileInfo) bool {
			return os.SameFile(input, target)
		}) {
			return diag.Usagef("%s is an input, and would be overwritten: choose an --out that does not hold %s",
				file.Path, filepath.Dir(file.Path))
		}
	}
	return nil
}
