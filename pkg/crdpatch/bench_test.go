package crdpatch_test

import (
	"testing"

	"github.com/crdpatch/crdpatch/pkg/crdpatch"
)

// BenchmarkGenerate is for profiles. `make bench` times whole processes beside their peers.
func BenchmarkGenerate(b *testing.B) {
	b.Chdir("../..")
	cfg, err := crdpatch.LoadConfig("crdpatch.yaml")
	if err != nil {
		b.Fatal(err)
	}
	cfg.Kustomize, cfg.Chart, cfg.Docs = nil, nil, "" // Only the default outputs.
	for b.Loop() {
		api, err := crdpatch.FromGo(b.Context(), cfg)
		if err != nil {
			b.Fatal(err)
		}
		if plan, err := api.Plan(b.Context(), crdpatch.PlanOptions{Out: b.TempDir()}); err != nil || plan.Findings.HasErrors() {
			b.Fatal(plan, err)
		}
	}
}
