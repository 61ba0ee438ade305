package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/pipeline"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/inspect"
	"github.com/crdpatch/crdpatch/pkg/rules"
)

func inspectCommand(r *reporter) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [BUNDLE]",
		Short: "Show where the bytes and the CEL budget go, and what fitting gave up",
		Long: `Show each CRD's size against the server's limits, its largest parts, its dearest CEL rules and what fitting gave up.
Without BUNDLE it works from the packages in crdpatch.yaml, and can name Go types; without those, from manifests/.`,
		Example: `  crdpatch inspect
  crdpatch inspect config/crd --output json`,
		Args: cobra.MaximumNArgs(1),
	}
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (result, error) {
		accounts, findings, err := r.inspectAll(cmd, refs)
		res := result{findings: findings, details: map[string]any{"crds": append([]inspect.CRD{}, accounts...)}}
		style := inspect.Style{Blocks: isTerminal(os.Stdout), Colour: usesColour(os.Stdout)}
		var texts []string
		for _, account := range accounts {
			texts = append(texts, account.Text(style))
		}
		res.escaped = strings.Join(texts, "\n")
		return res, err
	})
}

func (r *reporter) inspectAll(cmd *cobra.Command, refs []string) ([]inspect.CRD, diag.List, error) {
	compiler, err := rules.NewCompiler(r.config.Kubernetes)
	if err != nil {
		return nil, nil, err
	}
	if len(refs) == 0 {
		cfg := r.config
		if len(cfg.Packages) > 0 {
			return inspectGo(cmd.Context(), cfg, compiler)
		}
		for _, target := range cfg.Targets("") {
			refs = append(refs, target.Dir)
		}
	}
	var accounts []inspect.CRD
	var findings diag.List
	for _, ref := range refs {
		crds, more, err := bundle.Load(cmd.Context(), bundle.ReadOptions{Stdin: cmd.InOrStdin()}, ref)
		if findings = append(findings, more...); err != nil {
			return nil, nil, err
		}
		for _, crd := range crds {
			account := inspect.Inspect(crd, compiler)
			if account.GaveUp = bundle.FitNoteOf(crd); len(refs) > 1 {
				account.Bundle = ref
			}
			accounts = append(accounts, account)
		}
	}
	return accounts, findings, nil
}

func inspectGo(ctx context.Context, cfg *config.Config, compiler *rules.Compiler) ([]inspect.CRD, diag.List, error) {
	api, findings, err := pipeline.FromGo(ctx, cfg, nil)
	if api == nil {
		return nil, findings, err
	}
	bundles, more, err := api.Bundles(ctx, cfg.Targets(""))
	for _, f := range more {
		// The warnings would repeat the account.
		if f.Severity == diag.Error {
			findings = append(findings, f)
		}
	}
	var accounts []inspect.CRD
	for _, b := range bundles {
		for _, fitted := range b.CRDs {
			if fitted.CRD == nil {
				continue
			}
			account := inspect.Inspect(fitted.CRD, compiler)
			account.Bundle, account.GaveUp, account.Fit = b.Name, fitted.Report.String(), &fitted.Report
			account.Limits = append([]inspect.Limit{{Name: "budget", Used: uint64(account.Bytes), Limit: uint64(b.Budget)}}, account.Limits...)
			accounts = append(accounts, account)
		}
	}
	return accounts, findings, err
}
