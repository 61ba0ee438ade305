// Package passes holds every change that crdpatch makes to CRDs, one in each file. pkg/crdpatch gives their order.
package passes

import (
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Of is a pass from one form of CRDs to another. It must not change its input.
type Of[In, Out any] struct {
	// Name is how crdpatch.yaml and the output refer to the pass.
	Name string
	// Doc says in one sentence what it does.
	Doc string
	Run func(in In, report Report) Out
}

// Report tells the user of a finding.
type Report = func(diag.Finding)

// Pass works on all CRDs together. Their schemas may have cycles.
type Pass = Of[[]*schema.CRD, []*schema.CRD]

// BundlePass works on one CRD of one bundle. Several may run at once.
type BundlePass = Of[Fitted, Fitted]

// Fitted is a CRD on its way into a bundle.
type Fitted struct {
	// Unrolled is nil if the CRD cannot fit.
	*schema.Unrolled
	Unfitted *schema.Unrolled
	Bundle   config.Target
	// Report says what has been given up so far.
	Report fit.Report
}

func reportAll(report Report, findings diag.List) {
	for _, f := range findings {
		report(f)
	}
}
