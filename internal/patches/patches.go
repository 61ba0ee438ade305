// Package patches applies the user's changes to CRDs: the patches in crdpatch.yaml, and the +crdpatch: markers.
package patches

import (
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Set is all the patches of a run.
type Set struct {
	// Markers are the patches that +crdpatch: markers stand for. They go first, and may match nothing.
	Markers    []Patch
	Configured []Patch
	// Partial says that the CRDs are only some of those that Configured describes, so that a patch may match nothing.
	Partial bool
}

// Reshape applies the operations as and useFields. A mistake in Configured is a finding with the code [BadPatch].
func (s Set) Reshape(crds []*schema.CRD, report func(diag.Finding)) []*schema.CRD {
	var jobs []job
	for _, j := range s.jobs() {
		j.Patch, _ = j.split()
		if !j.Operations.isEmpty() {
			jobs = append(jobs, j)
		}
	}
	p := patcher{crds: crds, report: report}
	p.reshape(jobs)
	return p.crds
}

// Apply applies all other operations on schemas, and reports as Reshape does.
func (s Set) Apply(crds []*schema.CRD, report func(diag.Finding)) []*schema.CRD {
	p := patcher{crds: crds, report: report}
	for _, j := range s.jobs() {
		shaping, rest := j.split()
		hasOtherWork := !shaping.Operations.isEmpty() || j.editsCRD()
		if !j.removesVersion() && (!hasOtherWork || !rest.Operations.isEmpty()) {
			p.reportFailure(j, p.apply(rest))
		}
	}
	return p.crds
}

func (s Set) jobs() []job {
	var jobs []job
	for _, patch := range s.Markers {
		jobs = append(jobs, job{Patch: patch, code: "marker-invalid"})
	}
	for _, patch := range s.Configured {
		if s.Partial && len(patch.Kinds) > 0 {
			// Each kind apart, as the run may have only some.
			for _, kind := range patch.kinds() {
				one := job{Patch: patch, code: BadPatch}
				one.Kind = kind
				one.Kinds = nil
				jobs = append(jobs, one)
			}
			continue
		}
		jobs = append(jobs, job{Patch: patch, code: BadPatch, mustMatch: !s.Partial})
	}
	return jobs
}
