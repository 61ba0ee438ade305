package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/inspect"
	"github.com/crdpatch/crdpatch/internal/report"
)

func inspectCommand(r *reporter) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [BUNDLE]",
		Short: "Show what makes a CRD large, what its rules cost, and what was removed to fit it",
		Long: `Show each CRD's size against the server's limits, its largest parts, its costliest CEL rules and what was removed to fit it.
Without BUNDLE it works from the packages in crdpatch.yaml, and can name Go types; without those, from manifests/.`,
		Example: `  crdpatch inspect
  crdpatch inspect config/crd --output json`,
		Args: cobra.MaximumNArgs(1),
	}
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (report.Result, error) {
		accounts, findings, err := inspect.All(cmd.Context(), r.config, refs)
		res := report.Result{Findings: findings, Details: map[string]any{"crds": append([]inspect.CRD{}, accounts...)}}
		style := inspect.Style{Blocks: isTerminal(os.Stdout), Colour: usesColour(os.Stdout)}
		var texts []string
		for _, account := range accounts {
			texts = append(texts, account.Text(style))
		}
		res.Text = strings.Join(texts, "\n")
		return res, err
	})
}
