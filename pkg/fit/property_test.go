package fit_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"

	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/fit"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/validate"
)

func TestInvariant(t *testing.T) {
	var opened, lostRules, accepted int
	for seed := range 250 {
		random := schematest.NewRandom(seed)
		crd := schematest.Widget(random.Object(4))
		if len(validation.ValidateCustomResourceDefinition(t.Context(), crd.Internal())) > 0 {
			continue
		}
		budget := 400 + random.IntN(crd.Size(schematest.Pick(random, schema.TextSizer(), schema.BareSizer(), schema.BareSizer())))
		fitted, report, err := fit.Fit(crd, budget)
		if _, tooLarge := errors.AsType[*fit.TooLargeError](err); tooLarge {
			continue
		}
		opened, lostRules = opened+min(len(report.Opened), 1), lostRules+min(report.Lost.Rules, 1)

		if size := documentSize(t, fitted); size != report.Size || size > budget {
			t.Fatalf("seed %d: %d bytes, reported as %d, for a budget of %d", seed, size, report.Size, budget)
		}
		if errs := validation.ValidateCustomResourceDefinition(t.Context(), fitted.Internal()); len(errs) > 0 {
			t.Fatalf("seed %d: the fitted CRD is invalid: %v", seed, errs)
		}
		if again, _, err := fit.Fit(fitted, budget); err != nil || again != fitted {
			t.Fatalf("seed %d: fitting twice changed the CRD: %v", seed, err)
		}

		before, after := validatorOf(t, crd), validatorOf(t, fitted)
		for range 40 {
			object := schematest.Resource(random.Value(crd.Roots[0].Child("spec")))
			was, is := before.Create(t.Context(), object), after.Create(t.Context(), object)
			if was.Refusals != nil {
				continue
			}
			accepted++
			if is.Refusals != nil || slices.ContainsFunc(is.Unknown, func(field string) bool { return !slices.Contains(was.Unknown, field) }) {
				t.Fatalf("seed %d: %v is now refused or pruned: %v %v", seed, object, is.Refusals, is.Unknown)
			}
		}
	}
	if opened < 50 || lostRules < 20 || accepted < 2000 {
		t.Errorf("too little was tested: %d CRDs opened, %d lost rules, %d objects accepted", opened, lostRules, accepted)
	}
}

func documentSize(t *testing.T, crd *schema.CRD) int {
	t.Helper()
	v1 := crd.V1()
	data, err := json.Marshal(map[string]any{"apiVersion": v1.APIVersion, "kind": v1.Kind, "metadata": v1.ObjectMeta, "spec": v1.Spec})
	if err != nil {
		t.Fatal(err)
	}
	return len(data)
}

func validatorOf(t *testing.T, crd *schema.CRD) *validate.Validator {
	t.Helper()
	validator, err := validate.NewValidator(crd, 0, validate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return validator
}
