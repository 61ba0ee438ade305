package diff

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/gitrev"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Request is one comparison.
type Request struct {
	// Old and New are bundles, which may be at a git revision.
	Old, New string
	// Installed, if set, takes the place of Old. It returns what a cluster has of the new CRDs' API groups.
	Installed func(ctx context.Context, groups []string) ([]*yamldoc.Document, diag.List, error)
	// FailOn is the mildest level that is an error.
	FailOn Level
	// All lists safe and waived changes too.
	All    bool
	Config *config.Config
}

// Run reads both bundles and compares them.
func Run(ctx context.Context, r Request) (report.Result, error) {
	if r.Old == yamldoc.Stdin && r.New == yamldoc.Stdin {
		return report.Result{}, diag.Usagef("standard input can be read only once")
	}
	var before, after *Bundle
	var inBefore, inAfter diag.List
	var beforeErr, afterErr error
	var group sync.WaitGroup
	if r.Installed == nil {
		group.Go(func() { before, inBefore, beforeErr = load(ctx, r.Old) })
	}
	group.Go(func() { after, inAfter, afterErr = load(ctx, r.New) })
	group.Wait()
	if r.Installed != nil && afterErr == nil && !inAfter.HasErrors() {
		before, inBefore, beforeErr = r.loadInstalled(ctx, after)
	}
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return report.Result{}, err
	}

	v := view{
		threshold: r.FailOn, all: r.All, problems: waiver.NewSet(r.Config.Waivers).Filter(append(inBefore, inAfter...)),
	}
	// A CRD that could not be read would pass for one that is gone.
	if v.problems.HasErrors() {
		return v.result(), nil
	}
	after.Conversion = r.Config.Conversion
	var err error
	v.report, err = Compare(ctx, before, after, r.Config.Waivers)
	return v.result(), err
}

// load reads a bundle, which may be at a git revision.
func load(ctx context.Context, ref string) (*Bundle, diag.List, error) {
	copied, err := gitrev.Open(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	if copied != nil {
		defer copied.Close()
		ref = copied.Path
	}
	documents, findings, err := bundle.Read(ctx, ref, bundle.ReadOptions{Stdin: os.Stdin})
	if err != nil {
		return nil, nil, err
	}
	if copied != nil {
		for _, d := range documents {
			d.File = copied.Name(d.File)
		}
		for i, f := range findings {
			findings[i].File = copied.Name(f.File)
			findings[i].Message = copied.Name(f.Message)
		}
	}
	side, problems := Decode(documents)
	return side, append(findings, problems...), nil
}

func (r Request) loadInstalled(ctx context.Context, after *Bundle) (*Bundle, diag.List, error) {
	var groups []string
	for _, crd := range after.CRDs {
		groups = append(groups, crd.Spec.Group)
	}
	documents, findings, err := r.Installed(ctx, groups)
	side, problems := Decode(documents)
	for _, installed := range side.CRDs {
		i := slices.IndexFunc(after.CRDs, func(crd *schema.Unrolled) bool {
			return crd.Meta.Name == installed.Meta.Name
		})
		if i < 0 {
			continue
		}
		// What others add to a webhook in the cluster stays.
		crd := &after.CRDs[i].CRD
		switch {
		case r.Config.Conversion.IsExternal(crd):
			crd.Spec.Conversion = installed.Spec.Conversion
		case conversion.Service(crd) != nil && conversion.Service(&installed.CRD) != nil:
			if client := crd.Spec.Conversion.Webhook.ClientConfig; client.CABundle == nil {
				client.CABundle = installed.Spec.Conversion.Webhook.ClientConfig.CABundle
			}
		}
	}
	return side, append(findings, problems...), err
}
