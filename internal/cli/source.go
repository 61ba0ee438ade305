package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/pipeline"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

const sourceHelp = "Unless CRDs are named, it works from the packages in crdpatch.yaml or, without those, from manifests/full."

// describedAPI returns the CRDs as sourceHelp says, or else the errors that left none.
func (r *reporter) describedAPI(cmd *cobra.Command, refs []string) ([]*schema.CRD, diag.List, error) {
	if len(refs) == 0 {
		cfg := r.config
		if len(cfg.Packages) > 0 {
			api, findings, err := pipeline.FromGo(cmd.Context(), cfg, nil)
			if api == nil || r.waivers.Filter(findings).HasErrors() {
				return nil, findings, err
			}
			return api.CRDs, nil, nil
		}
		for _, target := range cfg.Targets("") {
			if _, err := os.Stat(target.Dir); err == nil && refs == nil {
				refs = []string{target.Dir}
			}
		}
		if refs == nil {
			return nil, nil, diag.Usagef("no API here: name its CRDs with --crds BUNDLE, or list its packages in %s", config.FileName)
		}
	}
	crds, findings, err := bundle.Load(cmd.Context(), bundle.ReadOptions{Stdin: cmd.InOrStdin()}, refs...)
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	return crds, nil, nil
}
