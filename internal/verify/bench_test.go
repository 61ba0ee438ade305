package verify

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
)

// BenchmarkInstall measures all that `crdpatch verify manifests/full` does but for reading the files.
func BenchmarkInstall(b *testing.B) {
	read := func(pattern string) []*yamldoc.Document {
		paths, _ := filepath.Glob(filepath.Join("..", "..", pattern))
		documents, findings, err := yamldoc.Read(b.Context(), paths, nil)
		if err != nil || len(findings) > 0 || len(documents) == 0 {
			b.Fatalf("%s: got %d documents, %v, %v", pattern, len(documents), findings, err)
		}
		return documents
	}
	bundle := Bundle{CRDs: read("manifests/full/*_*.yaml"), Examples: read("examples")}
	for b.Loop() {
		server, err := embedded.Start(b.Context(), embedded.Options{})
		if err != nil {
			b.Fatal(err)
		}
		findings, err := Install(b.Context(), server, bundle)
		if err := errors.Join(err, server.Stop()); err != nil || len(findings) > 0 {
			b.Fatal(findings, err)
		}
	}
}
