// Package generate turns Go API types into schema graphs. It is the only importer of controller-tools, from which it
// takes the loader and the meaning of every kubebuilder marker. The walk over the types is its own, and follows
// encoding/json.
package generate

import (
	"context"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/progress"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Options say what to load.
type Options struct {
	// Dir is the folder that Packages are relative to. Empty means the working folder.
	Dir string
	// Packages are Go package patterns.
	Packages  []string
	BuildTags []string
	// StandIns are the types that [API.StandIn] will be asked for.
	StandIns []string
}

// API is what the Go code says, before the post-processor.
type API struct {
	// CRDs are sorted by name. Their graphs may have cycles.
	CRDs []*schema.CRD
	// Markers are the patches that +crdpatch: markers stand for.
	Markers []crdpatch.Patch
	builder *builder
}

// Load reads the kinds in the packages. The API is nil if the code does not compile or has no kinds. After other
// findings it is complete but for the faulty markers, so that later stages can report their findings in the same run.
func Load(ctx context.Context, opts Options) (*API, diag.List, error) {
	defer progress.Begin(ctx, "loading Go packages", 1).End()
	prog, err := loadProgram(ctx, opts)
	if err != nil {
		return nil, nil, err
	}
	if prog.findings.HasErrors() {
		return nil, prog.findings, nil
	}
	b := newBuilder(prog)
	api := &API{CRDs: b.crds(), builder: b}
	prog.lintMarkers()
	if len(api.CRDs) == 0 {
		if !prog.findings.HasErrors() {
			prog.report(diag.Errorf(diag.Position{}, "no-kinds", "no kinds found in %s", strings.Join(opts.Packages, " ")).
				WithHint("a kind is a struct that embeds metav1.TypeMeta and metav1.ObjectMeta, in a package with a +groupName marker"))
		}
		return nil, prog.findings, nil
	}
	// What a field's marker says overrides what its type's says.
	api.Markers = slices.Concat(b.typePatches, b.fieldPatches)
	return api, prog.findings, nil
}

// StandIn returns the schema of one of [Options.StandIns].
func (a *API) StandIn(name string) (*schema.Node, error) {
	t, err := a.builder.resolveType(name, nil)
	if err != nil {
		return nil, err
	}
	n := a.builder.typeNode(t, true)
	a.builder.fillAll()
	return n, nil
}
