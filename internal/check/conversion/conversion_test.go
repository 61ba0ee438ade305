package conversion_test

import (
	"strings"
	"testing"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func twoVersions(stored, served *schema.Node) *schema.Unrolled {
	crd := schematest.Widget(stored)
	crd.Spec.Versions = append(crd.Spec.Versions, v1.CustomResourceDefinitionVersion{Name: "v2", Served: true})
	crd.Roots = append(crd.Roots, schematest.Widget(served).Roots[0])
	return crd
}

func TestLosses(t *testing.T) {
	const a, open = `{type: object, properties: {a: {type: string}}}`, `{type: object, x-kubernetes-preserve-unknown-fields: true}`
	for _, test := range [][3]string{
		{a, `{type: object, required: [a], properties: {a: {type: string, maxLength: 1, description: Text.}}}`, ""},
		{a, `{type: object, properties: {b: {type: string}}}`, "v2 spec.b, v1 spec.a"},
		{a, open, "v2 spec[*]"},
		{a, `{type: object, additionalProperties: {type: string}}`, "v2 spec[*]"},
		{a, `{type: string}`, "v1 spec.a"},
		{open, `{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {b: {type: string}}}`, ""},
		{`{type: array, items: ` + a + `}`, `{type: array, items: {type: object}}`, "v1 spec[*].a"},
		{`{type: array, items: ` + open + `}`, `{type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object}}`, ""},
	} {
		crd := twoVersions(schematest.Node(t, test[0]), schematest.Node(t, test[1]))
		var lost []string
		for _, loss := range conversion.Losses(&crd.CRD) {
			lost = append(lost, crd.Spec.Versions[loss.From].Name+" "+loss.Path.String())
		}
		if got := strings.Join(lost, ", "); got != test[2] {
			t.Errorf("%s and %s: got %q, want %q", test[0], test[1], got, test[2])
		}
	}
}

func TestFittingKeepsEqualVersionsEqual(t *testing.T) {
	opened := 0
	for seed := range 200 {
		spec := schematest.NewRandom(seed).Object(4)
		crd := twoVersions(spec, spec)
		budget := crd.Size(schema.BareSizer()) * (50 + seed%45) / 100
		fitted, report, err := fit.Fit(crd, fit.Budget{Bytes: budget})
		if err != nil {
			continue
		}
		opened += min(len(report.Opened), 1)
		if losses := conversion.Losses(&fitted.CRD); losses != nil || report.Size > budget {
			t.Errorf("seed %d: %d of %d bytes, and loses %v", seed, report.Size, budget, losses)
		}
	}
	if opened < 30 {
		t.Errorf("only %d CRDs had an object opened", opened)
	}
}
