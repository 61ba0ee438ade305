package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/diff"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/waiver"
)

const twoVersions = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [w, wd]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    selectableFields: [{jsonPath: .spec.a}]
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: string}, size: {type: integer}}}}}}
  - name: v2
    storage: false
    served: true
    schema: {openAPIV3Schema: {properties: {status: {type: object}, spec: {type: object, properties: {a: {type: string}}}}, type: object}}
`

func decode(t *testing.T, text string) *diff.Bundle {
	t.Helper()
	documents, unparsed := yamldoc.Parse("crd.yaml", []byte(text))
	bundle, undecoded := diff.Decode(documents)
	if len(unparsed)+len(undecoded) > 0 {
		t.Fatal(unparsed, undecoded)
	}
	return bundle
}

func TestKindsAndVersions(t *testing.T) {
	const scale = "{status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}"
	const webhook = "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1]}}\n  scope:"
	// Each version has a field that the other lacks.
	const lost = "breaking field-not-stored spec.size!; "
	const bothLost = lost + "breaking field-not-stored status!; "
	const renamed = lost + "breaking version-removed; review field-not-stored status; safe version-added"
	moveStorage := []string{"storage: true", "storage: false", "storage: false", "storage: true"}
	for name, test := range map[string]struct {
		replace            []string
		forwards, backward string
	}{
		"defaults spelt out": {[]string{"[w, wd]", "[wd, w], singular: widget, listKind: WidgetList", "scope:", "conversion: {strategy: None}\n  scope:"}, "", ""},
		"root metadata":      {[]string{"properties: {status:", "properties: {kind: {type: string}, metadata: {type: object}, status:"}, "", ""},
		"shorter names": {
			[]string{"properties: {status:", "properties: {metadata: {type: object, properties: {name: {type: string, maxLength: 9}}}, status:"},
			"breaking bound-changed metadata.name!", "safe bound-changed metadata.name"},
		"required spec": {[]string{"}, type: object}}", "}, type: object, required: [spec]}}"}, "breaking required-added spec!", "safe required-removed spec"},
		"another kind":  {[]string{"idget", "adget"}, "breaking crd-removed; safe crd-added", "breaking crd-removed; safe crd-added"},
		"plural":        {[]string{"widgets", "widgetz"}, "breaking names-changed", "breaking names-changed"},
		"short name":    {[]string{"[w, wd]", "[w]"}, "review names-changed", "safe names-changed"},
		"scope":         {[]string{"Namespaced", "Cluster"}, "breaking scope-changed", "breaking scope-changed"},
		"conversion":    {[]string{"scope:", webhook}, "review conversion-changed", bothLost + "review conversion-changed"},
		"pruning off":   {[]string{"scope:", "preserveUnknownFields: true\n  scope:"}, "review subtree-opened", "breaking subtree-closed"},
		"version":       {[]string{"name: v2", "name: v3"}, renamed, renamed},
		"not served":    {[]string{"false\n    served: true", "false\n    served: false"}, "breaking version-removed", bothLost + "safe version-added"},
		"not served, and pruned": {
			[]string{"false\n    served: true", "false\n    served: false", "status: {type: object}, ", ""},
			"breaking version-removed; review unserved-version-changed", lost + "review field-not-stored status; safe version-added"},
		"deprecated":          {[]string{"name: v2", "name: v2\n    deprecated: true"}, "safe version-deprecated", "safe version-deprecated"},
		"storage that prunes": {moveStorage, "breaking storage-changed", "breaking storage-changed"},
		"storage with a webhook": {
			append([]string{"scope:", webhook}, moveStorage...), "review conversion-changed; review storage-changed", "breaking storage-changed; " + bothLost + "review conversion-changed"},
		"status":          {[]string{"name: v2", "name: v2\n    subresources: {status: {}}"}, "breaking subresource-changed", "breaking subresource-changed"},
		"unused status":   {[]string{"{status: {}}", "{}"}, "breaking subresource-changed", "safe subresource-changed"},
		"scale":           {[]string{"{status: {}}", scale}, "review subresource-changed", "breaking subresource-changed"},
		"scale on no use": {[]string{"{status: {}}", strings.ReplaceAll(scale, "size", "count")}, "safe subresource-changed", "breaking subresource-changed"},
		"selectable":      {[]string{"[{jsonPath: .spec.a}]", "[]"}, "breaking selectable-field-changed", "safe selectable-field-changed"},
		"columns":         {[]string{"name: v2", "name: v2\n    additionalPrinterColumns: [{name: A, type: string, jsonPath: .spec.a}]"}, "safe columns-changed", "safe columns-changed"},
		"foreign keyword": {[]string{"type: integer", "type: integer, x-future: {a: 1}"}, "review unknown-keyword spec.size", "review unknown-keyword spec.size"},
		"foreign setting": {[]string{"scope:", "future: false\n  scope:"}, "review unknown-keyword", "review unknown-keyword"},
	} {
		t.Run(name, func(t *testing.T) {
			edited := strings.NewReplacer(test.replace...).Replace(twoVersions)
			for _, run := range [][3]string{{twoVersions, edited, test.forwards}, {edited, twoVersions, test.backward}, {edited, edited, ""}} {
				report, err := diff.Compare(t.Context(), decode(t, run[0]), decode(t, run[1]), nil)
				if err != nil {
					t.Fatal(err)
				}
				if got := outline(report.Changes); got != run[2] {
					t.Errorf("got  %s\nwant %s\n%+v", got, run[2], report.Changes)
				}
				checkSuggestedWaivers(t, decode(t, run[0]), decode(t, run[1]), report.Changes)
			}
		})
	}
}

func checkSuggestedWaivers(t *testing.T, before, after *diff.Bundle, changes []diff.Change) {
	t.Helper()
	var waivers []waiver.Waiver
	for _, c := range changes {
		waivers = append(waivers, (&diff.Report{Changes: changes}).WaiversFor(c)...)
	}
	report, err := diff.Compare(t.Context(), before, after, waivers)
	if err != nil || report.Unused != nil || slices.ContainsFunc(report.Changes, func(c diff.Change) bool { return c.Waiver == nil }) {
		t.Errorf("the suggested waivers %+v leave %+v, %v", waivers, report, err)
	}
}
