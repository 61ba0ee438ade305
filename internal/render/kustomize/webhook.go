package kustomize

import (
	"fmt"
	"strings"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// WebhookFile is the file beside a bundle's kustomization that [Webhooks] refers to. Without the ending of YAML, no
// tool takes it for a resource.
const WebhookFile = "webhook.kustomizeconfig"

// certificateNote is an annotation that holds only the Certificate's name, so that kustomize can rename it.
const certificateNote = "crdpatch-certificate"

// WebhookConfiguration is the content of [WebhookFile]. kustomize moves a webhook's namespace by itself.
const WebhookConfiguration = `nameReference:
- kind: Service
  version: v1
  fieldSpecs:
  - {kind: CustomResourceDefinition, path: spec/conversion/webhook/clientConfig/service/name}
- kind: Certificate
  group: cert-manager.io
  fieldSpecs:
  - {kind: CustomResourceDefinition, path: metadata/annotations/` + certificateNote + `}
`

const certificatePatch = `- patch: |
    {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": %[1]q,
      "annotations": {%[2]q: %[3]q, %[4]q: "$(NAMESPACE_OF_%[1]s)/$(CERTIFICATE_OF_%[1]s)"}}}
`

const certificateVars = `- name: NAMESPACE_OF_%[1]s
  objref: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: %[1]s}
  fieldref: {fieldPath: spec.conversion.webhook.clientConfig.service.namespace}
- name: CERTIFICATE_OF_%[1]s
  objref: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: %[1]s}
  fieldref: {fieldPath: metadata.annotations.%[2]s}
`

// Webhooks returns the end of a kustomization under which an overlay's namespace and namePrefix reach the CRDs'
// conversion webhooks, or "" if they have none. It needs vars, as nothing else in a base acts after its overlays.
func Webhooks(crds []*schema.CRD) string {
	var text, patches, vars string
	for _, crd := range crds {
		service := conversion.Service(crd)
		if service == nil {
			continue
		}
		text = "configurations:\n- " + WebhookFile + "\n"
		name, isBeside := strings.CutPrefix(crd.Meta.Annotations[conversion.InjectCA], service.Namespace+"/")
		if isBeside {
			patches += fmt.Sprintf(certificatePatch, crd.Meta.Name, certificateNote, name, conversion.InjectCA)
			vars += fmt.Sprintf(certificateVars, crd.Meta.Name, certificateNote)
		}
	}
	if vars != "" {
		text += "patches:\n" + patches + "vars:\n" + vars
	}
	return text
}
