package passes

import (
	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Fit is the first pass on a bundle's CRD.
var Fit = BundlePass{
	Name: "fit",
	Doc:  "Shortens and drops descriptions, then stops validating nested objects, until the CRD is within its budget.",
	Run:  fitToBudget,
}

func fitToBudget(crd Fitted, report Report) Fitted {
	unfitted, bundle := crd.Unrolled, crd.Bundle
	at := unfitted.Position("metadata", "name")
	var err error
	crd.Unrolled, crd.Report, err = fit.Fit(unfitted, fit.Budget{Bytes: bundle.Budget, Nodes: bundle.NodeBudget})
	if err != nil {
		report(diag.Errorf(at, "too-large", "%s cannot fit in %s: %v", unfitted.Kind(), bundle.Name, err).
			WithHint("raise the bundle's budget, shrink those parts, or leave the kind out of the bundle"))
		return crd
	}
	if len(crd.Report.Opened) > 0 && !bundle.LossExpected {
		limits := diag.Number(bundle.Budget)
		if bundle.NodeBudget > 0 {
			limits = diag.Number(bundle.NodeBudget) + " nodes and " + limits
		}
		report(diag.Warningf(at, "fit-lost", "to fit %s in %s bytes, %s %s",
			crd.Kind(), limits, bundle.Name, crd.Report.Validation()).
			About(crd.Resource(-1)).WithSubject("bytes, " + bundle.Name).
			WithHint("`crdpatch inspect` lists them; priority and depth, as markers or patches, choose what " +
				bundle.Name + " keeps"))
	}
	return crd
}
