package inspect

import (
	"context"
	"os"
	"slices"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Described returns the CRDs to explain: those that refs name, or those of the configured packages, or those of the
// first bundle on disk. If there are none, the findings say why.
func Described(ctx context.Context, cfg *config.Config, refs []string) ([]*schema.CRD, diag.List, error) {
	if len(refs) == 0 && len(cfg.Packages) > 0 {
		api, err := crdpatch.FromGo(ctx, cfg)
		if err != nil {
			return nil, nil, err
		}
		crds, findings, err := api.CRDs(ctx)
		if err != nil || findings.HasErrors() {
			return nil, findings, err
		}
		return crds, nil, nil
	}
	for _, target := range cfg.Targets("") {
		if _, err := os.Stat(target.Dir); err == nil && len(refs) == 0 {
			refs = []string{target.Dir}
		}
	}
	if len(refs) == 0 {
		return nil, nil, diag.Usagef("no API here: name its CRDs with --crds BUNDLE, or list its packages in %s",
			config.FileName)
	}
	crds, findings, err := bundle.Load(ctx, bundle.ReadOptions{Stdin: os.Stdin}, refs...)
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	return schema.Graphs(crds...), nil, nil
}

// All returns the account of each CRD that refs name or, without refs, of each in the configured bundles.
func All(ctx context.Context, cfg *config.Config, refs []string) ([]CRD, diag.List, error) {
	compiler, err := rules.NewCompiler(cfg.Kubernetes)
	if err != nil {
		return nil, nil, err
	}
	if len(refs) == 0 && len(cfg.Packages) > 0 {
		return fromGo(ctx, cfg, compiler)
	}
	if len(refs) == 0 {
		for _, target := range cfg.Targets("") {
			refs = append(refs, target.Dir)
		}
	}
	var accounts []CRD
	var findings diag.List
	for _, ref := range refs {
		crds, more, err := bundle.Load(ctx, bundle.ReadOptions{Stdin: os.Stdin}, ref)
		if err != nil {
			return nil, nil, err
		}
		findings = append(findings, more...)
		for _, crd := range crds {
			account := Inspect(crd, compiler)
			account.GaveUp = crdyaml.FitNoteOf(crd)
			if len(refs) > 1 {
				account.Bundle = ref
			}
			accounts = append(accounts, account)
		}
	}
	return accounts, findings, nil
}

func fromGo(ctx context.Context, cfg *config.Config, compiler *rules.Compiler) ([]CRD, diag.List, error) {
	api, err := crdpatch.FromGo(ctx, cfg)
	if err != nil {
		return nil, nil, err
	}
	bundles, findings, err := api.Bundles(ctx)
	// The warnings would repeat the accounts.
	findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Severity != diag.Error })
	var accounts []CRD
	for _, b := range bundles {
		for _, fitted := range b.CRDs {
			if fitted.Unrolled == nil {
				continue
			}
			account := Inspect(fitted.Unrolled, compiler)
			account.Bundle = b.Name
			account.GaveUp = fitted.Report.String()
			account.Fit = &fitted.Report
			account.Limits = slices.Insert(account.Limits, 0,
				Limit{Name: "budget", Used: uint64(account.Bytes), Limit: uint64(b.Budget)})
			accounts = append(accounts, account)
		}
	}
	return accounts, findings, err
}
