package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/validate"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

func validateCommand(r *reporter) *cobra.Command {
	var bundles, oldPaths []string
	cmd := &cobra.Command{
		Use:   "validate --crds BUNDLE FILE|DIR|-...",
		Short: "Check custom resources offline, with the API server's verdict",
		Long: `Check custom resources against CRDs with the API server's own code: unknown fields, types, defaults, list keys,
metadata and CEL rules. No cluster is needed. Documents of other kinds are skipped and counted.`,
		Example: `  crdpatch validate --crds manifests/full examples
  kustomize build overlay | crdpatch validate --crds manifests/full -
  crdpatch validate --crds crds --old stored.yaml edited.yaml`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringArrayVar(&bundles, "crds", nil, "the CRDs: a file, a folder or a kustomization (repeatable)")
	cmd.Flags().StringArrayVar(&oldPaths, "old", nil, "the objects as they are stored now: a resource with the same name is checked as an update (repeatable)")
	return r.reports(cmd, func(cmd *cobra.Command, paths []string) (result, error) {
		if len(bundles) == 0 {
			return result{}, diag.Usagef("validate needs --crds BUNDLE, such as --crds manifests/full")
		}
		if all := slices.Concat(bundles, oldPaths, paths); slices.Contains(all[slices.Index(all, yamldoc.Stdin)+1:], yamldoc.Stdin) {
			return result{}, diag.Usagef("standard input can be read only once")
		}
		ctx := cmd.Context()
		crds, inCRDs, err := bundle.Load(ctx, bundle.ReadOptions{Stdin: cmd.InOrStdin()}, bundles...)
		if err != nil || len(crds) == 0 {
			return result{findings: inCRDs}, err
		}
		old, inOld, err := yamldoc.Read(ctx, oldPaths, cmd.InOrStdin())
		if err != nil {
			return result{findings: inCRDs}, err
		}

		run, res := validate.NewRun(crds, old), result{}
		run.Waivers = r.waivers
		inFiles, err := yamldoc.ReadInBatches(ctx, paths, cmd.InOrStdin(), func(documents []*yamldoc.Document) error {
			for _, d := range documents {
				res.files = append(res.files, d.File)
			}
			findings, err := run.Check(ctx, documents)
			res.findings = append(res.findings, findings...)
			return err
		})
		if err != nil {
			return result{findings: inCRDs}, err
		}
		tally := run.Tally
		res.findings, res.details = slices.Concat(inCRDs, inFiles, inOld, res.findings), map[string]any{"documents": tally}
		line := fmt.Sprintf("%s checked, %s invalid, %s of other kinds skipped", diag.Plural(tally.Checked, "resource"), diag.Number(tally.Invalid), diag.Number(tally.Skipped))
		switch {
		case tally.Checked == 0 && !inFiles.HasErrors():
			res.findings = append(res.findings, diag.Errorf(diag.Position{}, "nothing-checked", "found no resource of the bundle's kinds in %s", diag.Plural(tally.Skipped, "document")).
				WithHint("check the paths and --crds; a folder is searched for .yaml, .yml and .json files"))
		case oldPaths != nil && tally.Updates == 0:
			res.findings = append(res.findings, diag.Warningf(diag.Position{}, "no-update", "no old object has the kind, namespace and name of a resource, so all were checked as creates"))
		case oldPaths != nil:
			line += fmt.Sprintf("; %s checked as updates", diag.Number(tally.Updates))
		}
		res.summary = []string{line}
		res.scope = waiver.Scope{Commands: []string{"validate"}, Resources: run.Resources()}
		return res, nil
	}, "sarif", "junit")
}
