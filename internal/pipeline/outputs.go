package pipeline

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
)

// Outputs are files in memory, and what there is to say of them. If a finding is an error, they must not be written.
type Outputs struct {
	output.Plan
	Findings diag.List
	Summary  []string
}

// Outputs makes and checks all that the configuration asks for, and decides which files on disk are stale. An out from
// the command line overrides every configured place.
func (a *API) Outputs(ctx context.Context, out string) (Outputs, error) {
	parts := make([]Outputs, 1+len(consumers))
	var group errgroup.Group
	for i, consumer := range consumers {
		group.Go(func() (err error) {
			parts[1+i], err = consumer(a, ctx, out)
			return err
		})
	}
	var err error
	parts[0], err = a.bundleFiles(ctx, out)
	// The others were made from CRDs that the server had not yet passed.
	if othersErr := group.Wait(); err != nil || parts[0].Findings.HasErrors() {
		return parts[0], err
	} else if othersErr != nil {
		return Outputs{}, othersErr
	}

	var all Outputs
	for _, part := range parts {
		all.Files, all.Stale = append(all.Files, part.Files...), append(all.Stale, part.Stale...)
		all.Findings, all.Summary = append(all.Findings, part.Findings...), append(all.Summary, part.Summary...)
	}
	seen := map[string]bool{}
	for _, file := range all.Files {
		if seen[file.Path] {
			return all, diag.Usagef("%s would be written twice: give each output its own dir, and each kind its own plural", file.Path)
		}
		seen[file.Path] = true
	}
	return all, all.Protect()
}

// marks are the lines by which a later run knows our files.
func (a *API) marks() []string {
	if a.FromFiles {
		return []string{output.Mark, output.PatchedMark}
	}
	return []string{output.Mark}
}

func (a *API) comment() string { return strings.Join(a.marks(), " ") }

// isPart reports whether the configuration describes more than this run has.
func (a *API) isPart() bool { return !a.Whole && !a.FromFiles && len(a.Config.Packages) > 0 }

// sweep adds files, named relative to dir, to the plan. Of our other files there that match a pattern, it marks the
// stale ones and returns those that stay. A GitOps tool that sees a CRD vanish deletes every resource of its kind, so
// only a run over the whole API finds any stale.
func (a *API) sweep(plan *output.Plan, dir string, files map[string][]byte, patterns ...string) (others []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		plan.Files = append(plan.Files, output.File{Path: filepath.Join(dir, name), Data: files[name]})
	}
	for _, pattern := range patterns {
		existing, err := output.Ours(dir, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(existing)) {
			switch {
			case files[name] != nil:
			case a.Whole && existing[name] == output.Generate:
				plan.Stale = append(plan.Stale, filepath.Join(dir, name))
			default:
				others = append(others, name)
			}
		}
	}
	return others, nil
}
