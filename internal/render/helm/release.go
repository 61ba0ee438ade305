package helm

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// releaseNamespace stands in a CRD for the namespace that only a template knows. The server accepts it as one.
const releaseNamespace = "crdpatch-release-namespace"

// injectionAnnotations hold the namespace/name of where cert-manager finds the webhook's CA.
var injectionAnnotations = []string{conversion.InjectCA, conversion.InjectCA + "-secret"}

// ForRelease returns the CRD as a chart needs it. Its webhook is in the release's namespace, and it has the annotation
// without which uninstalling the chart deletes it, and with it every resource.
func ForRelease(original *schema.CRD) *schema.CRD {
	crd := new(*original)
	crd.Meta.Annotations = map[string]string{"helm.sh/resource-policy": "keep"}
	maps.Copy(crd.Meta.Annotations, original.Meta.Annotations)
	if conversion.Service(crd) == nil {
		return crd
	}
	crd.Spec.Conversion = crd.Spec.Conversion.DeepCopy()
	conversion.Service(crd).Namespace = releaseNamespace
	for _, key := range injectionAnnotations {
		if _, name, found := strings.Cut(crd.Meta.Annotations[key], "/"); found {
			crd.Meta.Annotations[key] = releaseNamespace + "/" + name
		}
	}
	return crd
}

const conversionValues = `
conversion:
  # The namespace of the webhook's Service. Empty means that of the release.
  namespace: ""
  # The namespace/name from which cert-manager injects the CA. Empty means the CRDs' own name, in that namespace.
  certificate: ""
`

// webhookFilters returns the end of a pipeline that puts the release's namespace into the JSON of a CRD.
func webhookFilters(crd *schema.CRD) string {
	if conversion.Service(crd) == nil {
		return ""
	}
	const namespace = "((.Values.conversion).namespace | default .Release.Namespace)"
	filters := fmt.Sprintf(" | replace %q (toJson %s)", strconv.Quote(releaseNamespace), namespace)
	for _, key := range injectionAnnotations {
		if name, found := strings.CutPrefix(crd.Meta.Annotations[key], releaseNamespace); found {
			filters += fmt.Sprintf(" | replace %q (toJson ((.Values.conversion).certificate | default (print %s %q)))",
				strconv.Quote(releaseNamespace+name), namespace, name)
		}
	}
	return filters
}
