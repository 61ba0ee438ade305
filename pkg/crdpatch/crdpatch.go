// Package crdpatch is the post-processor: the passes that make a schema graph right by default, the user's patches,
// and the unrolling of recursive types. It knows no API by name.
//
// [Process] runs the passes and the patches. Its result may still have cycles, which editor schemas and reference docs
// can express. [Unroll] removes them for a CRD.
package crdpatch

import (
	"slices"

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
	var shaping, others []job
	for i, patch := range slices.Concat(opts.Markers, opts.Patches) {
		j := job{code: BadPatch, mustMatch: !opts.Partial}
		if i < len(opts.Markers) {
			j = job{code: "marker-invalid"}
		}
		shape, rest := patch.split()
		if !shape.isEmpty() {
			j.Patch = shape
			shaping = append(shaping, j)
		}
		if shape.isEmpty() || !rest.isEmpty() {
			j.Patch = rest
			others = append(others, j)
		}
	}

	p := patcher{crds: crds}
	p.reshape(shaping)
	p.findings = append(p.findings, lostListKeys(p.crds)...)
	p.crds = runPasses(p.crds)
	for _, j := range others {
		p.report(j, p.apply(j.Patch))
	}
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		if n.Hints.Problem != nil {
			p.findings = append(p.findings, *n.Hints.Problem)
		}
		p.findings = append(p.findings, n.Hints.Faults...)
	}, schema.Roots(p.crds)...)
	for _, crd := range p.crds {
		p.findings = append(p.findings, checkPaths(crd)...)
	}
	return p.crds, p.findings
}

func runPasses(crds []*schema.CRD) []*schema.CRD {
	for _, pass := range passes {
		crds = pass(crds)
	}
	return crds
}
