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
	for b.Loop() {
		api, findings, err := pipeline.FromGo(b.Context(), cfg, nil)
		if api == nil {
			b.Fatal(findings, err)
		}
		bundles, findings, err := api.Bundles(b.Context(), cfg.Targets(b.TempDir()))
		if err != nil || findings.HasErrors() {
			b.Fatal(findings, err)
		}
		if _, _, err := api.Plan(b.Context(), bundles); err != nil {
			b.Fatal(err)
		}
	}
}
