// Package crdpatch is the post-processor: the passes that make a schema graph right by default, the user's patches,
// and the unrolling of recursive types. It knows no API by name.
//
// [Process] runs the passes and the patches. Its result may still have cycles, which editor schemas and reference docs
// can express. [Unroll] removes them for a CRD.
package crdpatch

import (
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Options are the inputs of [Process] beside the CRDs.
type Options struct {
	// Markers are the patches that +crdpatch: markers stand for. They go first, and may match nothing.
	Markers []Patch
	Patches []Patch
	// Partial says that the CRDs are only some of those that Patches describe, so that a patch may match nothing.
	Partial bool
	// StandIn returns the schema of a Go type. It is nil where there is no Go code.
	StandIn func(name string) (*schema.Node, error)
}

// passes run in this order, before any patch.
var passes = []func([]*schema.CRD) []*schema.CRD{
	keepFreeForm,
	keepMetadata,
	acceptEmptyBytes,
	acceptNilInStatus,
}

// Process returns the CRDs after all passes and patches. A mistake in Patches is a finding with the code [BadPatch].
func Process(crds []*schema.CRD, opts Options) ([]*schema.CRD, diag.List) {
	crds = runPasses(crds)
	p := patcher{crds: crds, standIn: opts.StandIn}
	for _, patch := range opts.Markers {
		p.apply(patch, "marker-invalid", false)
	}
	for _, patch := range opts.Patches {
		p.apply(patch, BadPatch, !opts.Partial)
	}
	schema.Visit(func(path schema.Path, n *schema.Node) {
		if n.Hints.Problem != nil {
			p.findings = append(p.findings, n.Hints.Problem.WithPath(path.String()))
		}
	}, schema.Roots(p.crds)...)
	return p.crds, p.findings
}

func runPasses(crds []*schema.CRD) []*schema.CRD {
	for _, pass := range passes {
		crds = pass(crds)
	}
	return crds
}
