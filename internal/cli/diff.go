package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/gitrev"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/compat"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// diffThresholds holds the mildest level that fails the run, for each value of --fail-on.
var diffThresholds = map[string]compat.Level{
	"breaking": compat.Breaking, "review": compat.Review, "safe": compat.Safe, "none": compat.Breaking + 1,
}

func diffCommand(r *reporter) *cobra.Command {
	var failOn string
	var all bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Tell what a new release of a bundle breaks",
		Long: `Compare two bundles of CRDs. Each is a file, a folder, a kustomization, "-", or REVISION:PATH in this git repository.

A change is breaking if something that was accepted is refused or pruned, and safe if it provably is not. The rest,
such as a changed default, needs review. Waivers in ` + config.FileName + ` accept changes by rule and path.`,
		Example: `  crdpatch diff v1.2.0:manifests/full manifests/full
  crdpatch diff old.yaml new.yaml --fail-on breaking
  crdpatch diff origin/main:config/crd config/crd --output markdown > comment.md`,
		Args: cobra.ExactArgs(2),
	}
	cmd.Flags().StringVar(&failOn, "fail-on", "review", "the mildest change that fails the run: breaking, review, safe or none")
	cmd.Flags().BoolVar(&all, "all", false, "list safe and waived changes too")
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (result, error) {
		threshold, known := diffThresholds[failOn]
		if !known {
			return result{}, diag.Usagef("--fail-on is one of breaking, review, safe, none, not %q", failOn)
		}
		if refs[0] == yamldoc.Stdin && refs[1] == yamldoc.Stdin {
			return result{}, diag.Usagef("standard input can be read only once")
		}

		var sides [2]*compat.Bundle
		var findings [2]diag.List
		var errs [2]error
		var group errgroup.Group
		for i, ref := range refs {
			group.Go(func() error {
				sides[i], findings[i], errs[i] = loadDiffSide(cmd.Context(), ref, cmd.InOrStdin())
				return errs[i]
			})
		}
		if group.Wait() != nil {
			// The same one in every run.
			return result{}, errs[slices.IndexFunc(errs[:], func(err error) bool { return err != nil })]
		}
		view := diffView{threshold: threshold, all: all, problems: slices.Concat(findings[:]...)}
		// A CRD that could not be read would pass for one that is gone.
		view.problems = r.waivers.Filter(view.problems)
		if !view.problems.HasErrors() {
			report, err := compat.Compare(cmd.Context(), sides[0], sides[1], r.config.Waivers)
			if err != nil {
				return result{}, err
			}
			view.report = report
		}
		return view.result(r.format), nil
	}, "sarif", "markdown")
}

// loadDiffSide reads a bundle, which may be at a git revision.
func loadDiffSide(ctx context.Context, ref string, stdin io.Reader) (*compat.Bundle, diag.List, error) {
	copied, err := gitrev.Open(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	if copied != nil {
		defer copied.Close()
		ref = copied.Path
	}
	documents, findings, err := bundle.Read(ctx, ref, bundle.ReadOptions{Stdin: stdin})
	if err != nil {
		return nil, nil, err
	}
	if copied != nil {
		for _, d := range documents {
			d.File = copied.Name(d.File)
		}
		for i, f := range findings {
			findings[i].File, findings[i].Message = copied.Name(f.File), copied.Name(f.Message)
		}
	}
	side, problems := compat.Decode(documents)
	return side, append(findings, problems...), nil
}
