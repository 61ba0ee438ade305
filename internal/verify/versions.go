package verify

import (
	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// checkVersions reports what the CRDs and their examples lose between versions. The embedded server calls no webhook,
// so it also returns the kinds whose conversion is not checked.
func checkVersions(
	crds []*yamldoc.Document, examples map[*yamldoc.Document][]*yamldoc.Document, settings *config.Conversion,
) (findings diag.List, byWebhook []string) {
	for _, document := range crds {
		if len(document.Items("spec", "versions")) < 2 {
			continue
		}
		crd, _ := schema.Decode(document.Value, document.Position) // The server reports what cannot be read.
		switch {
		case crd == nil:
		case conversion.HasWebhook(&crd.CRD) || settings.IsExternal(&crd.CRD):
			byWebhook = append(byWebhook, crd.Kind())
		default:
			findings = append(findings, conversion.Findings(&crd.CRD, diag.Warning)...)
			for _, example := range examples[document] {
				if version := crd.Version(example.Resource().Version); version >= 0 {
					findings = append(findings, conversion.NotStored(&crd.CRD, version, example)...)
				}
			}
		}
	}
	return findings, byWebhook
}
