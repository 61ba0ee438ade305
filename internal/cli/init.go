package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/adopt"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/report"
)

func initCommand(r *reporter) *cobra.Command {
	var from []string
	cmd := &cobra.Command{
		Use:   "init [PACKAGE...]",
		Short: "Write the crdpatch.yaml that replaces controller-gen and your CRD scripts",
		Long: `Compare the CRDs that crdpatch would generate with those that the project ships, and write the crdpatch.yaml that
reproduces them, plus crdpatch's fixes. It writes no other file, and never replaces one.
Without arguments, it looks for the packages and the CRDs below the working folder.`,
		Example: `  crdpatch init
  crdpatch init ./api/... --from config/crd/bases`,
	}
	cmd.Flags().StringArrayVar(&from, "from", nil, "the file or folder of the CRDs that the project ships (repeatable)")
	cmd.Flags().StringVar(&r.configFile, "config", "", "the file to write (default "+config.FileName+")")
	return r.reports(cmd, func(cmd *cobra.Command, packages []string) (report.Result, error) {
		return adopt.Run(cmd.Context(),
			adopt.Request{File: cmp.Or(r.configFile, config.FileName), Packages: packages, From: from})
	})
}
