package passes

import (
	"slices"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Conversion returns the pass for the configured conversion, which may be nil.
func Conversion(settings *config.Conversion) Pass {
	return Pass{
		Name: "conversion",
		Doc:  "Puts the configured conversion webhook on the kinds with several versions.",
		Run: func(crds []*schema.CRD, _ Report) []*schema.CRD {
			crds = slices.Clone(crds)
			for i, crd := range crds {
				if settings.Covers(crd) && settings.Service != nil {
					crds[i] = withWebhook(crd, settings)
				}
			}
			return crds
		},
	}
}

func withWebhook(crd *schema.CRD, settings *config.Conversion) *schema.CRD {
	crd = new(*crd)
	crd.Spec.Conversion = settings.Webhook()
	if settings.Certificate != "" {
		crd.Meta.Annotations = merged(crd.Meta.Annotations,
			map[string]string{conversion.InjectCA: settings.Certificate})
	}
	return crd
}

// CheckVersions returns the pass that reports a lost field with the given severity.
func CheckVersions(settings *config.Conversion, severity diag.Severity) Pass {
	return Pass{
		Name: "check-versions",
		Doc:  "Reports a kind without a storage version, and the fields that its versions lose without a webhook.",
		Run: func(crds []*schema.CRD, report Report) []*schema.CRD {
			for _, crd := range crds {
				if conversion.StorageVersion(crd) < 0 {
					report(diag.Errorf(crd.Position("spec", "versions", 0), "versions",
						"%s has %s and no storage version",
						crd.Kind(), diag.Plural(len(crd.Roots), "version")).
						WithHint("mark one of them +kubebuilder:storageversion"))
				} else if !settings.IsExternal(crd) {
					reportAll(report, conversion.Findings(crd, severity))
				}
			}
			return crds
		},
	}
}
