package pipeline_test

import (
	"testing"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/pipeline"
)

// BenchmarkGenerate is for profiles. `make bench` times whole processes beside their peers.
func BenchmarkGenerate(b *testing.B) {
	b.Chdir("../..")
	cfg, err := config.LoadDefault()
	if err != nil {
		b.Fatal(err)
	}
	cfg.Kustomize, cfg.Chart, cfg.Docs = nil, nil, "" // Only the default outputs.
	for b.Loop() {
		api, findings, err := pipeline.FromGo(b.Context(), cfg, nil)
		if api == nil {
			b.Fatal(findings, err)
		}
		if outputs, err := api.Outputs(b.Context(), b.TempDir()); err != nil || outputs.Findings.HasErrors() {
			b.Fatal(outputs.Findings, err)
		}
	}
}
