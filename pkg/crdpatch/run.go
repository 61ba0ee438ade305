package crdpatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/passes"
	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/gotypes"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// processed is the outcome of the graph passes.
type processed struct {
	crds     []*schema.CRD
	findings diag.List
	// repaired has a line for each repair that changed a CRD from a file.
	repaired []string
}

// CRDs returns the CRDs after the repairs, the patches and a.Passes, with the findings that no waiver accepts.
func (a *API) CRDs(ctx context.Context) ([]*schema.CRD, diag.List, error) {
	p, err := a.process(ctx)
	return p.crds, waiver.NewSet(a.config.Waivers).Filter(p.findings), err
}

func (a *API) process(ctx context.Context) (processed, error) {
	p := processed{crds: a.loaded, findings: slices.Clone(a.findings)}
	if len(p.crds) > 0 {
		for _, pass := range a.graphPasses() {
			a.runPass(&p, pass)
		}
		if mistakes := a.configMistakes(p); len(mistakes) > 0 {
			return processed{}, &diag.UsageError{Findings: mistakes}
		}
	}
	if len(p.crds) == 0 && !waiver.NewSet(a.config.Waivers).Filter(p.findings).HasErrors() {
		p.findings = append(p.findings, diag.Errorf(diag.Position{}, bundle.CodeNoCRDs, "there is no CRD to write"))
	}
	return p, gotypes.CheckGoVersion(ctx, a.goDir, p.findings)
}

func (a *API) runPass(p *processed, pass passes.Pass) {
	isRepair := slices.Contains(repairNames(), pass.Name)
	if on, isSet := a.config.Repairs[pass.Name]; isRepair && isSet && !on {
		return
	}
	before := p.crds
	p.crds = pass.Run(before, func(f diag.Finding) {
		f.Code = cmp.Or(f.Code, pass.Name)
		f.Severity = cmp.Or(f.Severity, diag.Error)
		p.findings = append(p.findings, f)
	})
	if !isRepair || a.coverage != output.InputFiles {
		return
	}
	// CRDs from files have no cycles.
	digestOf := schema.Digester()
	var kinds []string
	for i, crd := range p.crds {
		if !slices.EqualFunc(crd.Roots, before[i].Roots, func(a, b *schema.Node) bool {
			return digestOf(a) == digestOf(b)
		}) {
			kinds = append(kinds, crd.Kind())
		}
	}
	if kinds != nil {
		p.repaired = append(p.repaired, fmt.Sprintf("repair %s, in %s: %s", pass.Name, diag.Some(kinds), pass.Doc))
	}
}

func repairNames() []string {
	var names []string
	for _, repair := range repairs {
		names = append(names, repair.Name)
	}
	return names
}

// configMistakes returns the faults in the configuration that show only beside the CRDs.
func (a *API) configMistakes(p processed) diag.List {
	mistakes := slices.DeleteFunc(slices.Clone(p.findings), func(f diag.Finding) bool {
		return f.Code != patches.BadPatch
	})
	unknown := func(noun, name string, known []string, at ...any) {
		mistakes = append(mistakes, diag.Errorf(a.config.Position(at...), config.Code, "there is no %s %q", noun, name).
			WithHint(cmp.Or(diag.DidYouMean(name, known), "the "+noun+"s are "+strings.Join(known, ", "))))
	}
	for name := range a.config.Repairs {
		if !slices.Contains(repairNames(), name) {
			unknown("repair", name, repairNames(), "repairs", name)
		}
	}
	if a.coverage == output.SomePackages {
		return mistakes
	}
	expect := func(crds []*schema.CRD, kind string, at ...any) {
		var kinds []string
		for _, crd := range crds {
			if crd.Is(kind) {
				return
			}
			kinds = append(kinds, crd.Kind())
		}
		unknown("kind", kind, kinds, at...)
	}
	for i, kind := range a.config.SkipKinds {
		expect(a.loaded, kind, "skipKinds", i)
	}
	for _, named := range a.config.NamedKinds() {
		expect(p.crds, named.Kind, named.At...)
	}
	return mistakes
}
