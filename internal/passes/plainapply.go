package passes

import (
	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// PlainApply keeps `make install` working after a switch from controller-gen.
var PlainApply = BundlePass{
	Name: "plain-apply",
	Doc:  "Drops descriptions from a CRD that only crdpatch's additions make too large for plain kubectl apply.",
	Run:  keepApplicable,
}

func keepApplicable(crd Fitted, report Report) Fitted {
	if crd.Report.Size < crd.Report.Before || crd.Report.LostValidation() {
		return crd
	}
	var applicable bool
	crd.Unrolled, crd.Report, applicable = fit.KeepApplicable(crd.Unrolled)
	crd.Report.Budget = crd.Bundle.Budget
	if !applicable {
		report(diag.Warningf(crd.Position("metadata", "name"), "outgrows-apply",
			"with the checks that crdpatch adds, %s has %s bytes, too many for plain kubectl apply", crd.Kind(),
			diag.Number(crd.Report.Size)).
			About(crd.Resource(-1)).WithSubject("plain kubectl apply").
			WithHint("apply it with --server-side, or use the minimal bundle"))
	}
	return crd
}
