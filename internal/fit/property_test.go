package fit_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/managedfields/managedfieldstest"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func TestInvariant(t *testing.T) {
	var opened, lostRules, accepted, merged int
	for seed := range 400 {
		random := schematest.NewRandom(seed)
		crd := random.CRD(4)
		if len(validation.ValidateCustomResourceDefinition(t.Context(), crd.Internal())) > 0 {
			continue
		}
		budget := 400 + random.IntN(crd.Size(schematest.Pick(random, schema.TextSizer(), schema.BareSizer(), schema.BareSizer())))
		fitted, report, err := fit.Fit(crd, fit.Budget{Bytes: budget})
		if _, tooLarge := errors.AsType[*fit.TooLargeError](err); tooLarge {
			continue
		}
		opened, lostRules = opened+min(len(report.Opened), 1), lostRules+min(report.LostRules, 1)

		if size := documentSize(t, fitted); size != report.Size || size > budget {
			t.Fatalf("seed %d: %d bytes, reported as %d, for a budget of %d", seed, size, report.Size, budget)
		}
		if errs := validation.ValidateCustomResourceDefinition(t.Context(), fitted.Internal()); len(errs) > 0 {
			t.Fatalf("seed %d: the fitted CRD is invalid: %v", seed, errs)
		}
		if again, _, err := fit.Fit(fitted, fit.Budget{Bytes: budget}); err != nil || again != fitted {
			t.Fatalf("seed %d: fitting twice changed the CRD: %v", seed, err)
		}

		before, after := validatorOf(t, crd), validatorOf(t, fitted)
		var valid []resource.Object
		for range 40 {
			object := random.Resource(crd)
			was, is := before.Create(t.Context(), object), after.Create(t.Context(), object)
			if was.Refusals != nil {
				continue
			}
			accepted++
			if is.Refusals != nil || slices.ContainsFunc(is.Unknown, func(field string) bool { return !slices.Contains(was.Unknown, field) }) {
				t.Fatalf("seed %d: %v is now refused or pruned: %v %v", seed, object, is.Refusals, is.Unknown)
			}
			// An open object keeps the unknown fields and nulls that the server would drop.
			if was.Unknown != nil || strings.Contains(fmt.Sprint(object), "<nil>") {
				continue
			}
			if diff := cmp.Diff(was.Stored["spec"], is.Stored["spec"]); diff != "" {
				t.Fatalf("seed %d: other defaults (-unfitted +fitted):\n%s", seed, diff)
			}
			valid = append(valid, object)
		}
		if len(report.Opened) > 0 {
			merged += expectSameMerges(t, seed, crd, fitted, valid)
		}
	}
	if opened < 50 || lostRules < 20 || accepted < 2000 || merged < 300 {
		t.Errorf("too little was tested: %d CRDs opened, %d lost rules, %d objects accepted, %d merged", opened, lostRules, accepted, merged)
	}
}

func documentSize(t *testing.T, crd *schema.Unrolled) int {
	t.Helper()
	v1 := crd.V1()
	data, err := json.Marshal(map[string]any{"apiVersion": v1.APIVersion, "kind": v1.Kind, "metadata": v1.ObjectMeta, "spec": v1.Spec})
	if err != nil {
		t.Fatal(err)
	}
	return len(data)
}

func validatorOf(t *testing.T, crd *schema.Unrolled) *resource.Validator {
	t.Helper()
	validator, err := resource.NewValidator(crd, 0, resource.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return validator
}

// expectSameMerges has two field managers apply pairs of objects under each CRD, and returns the number of pairs.
func expectSameMerges(t *testing.T, seed int, unfitted, fitted *schema.Unrolled, objects []resource.Object) int {
	t.Helper()
	before, after := typeConverterOf(t, unfitted), typeConverterOf(t, fitted)
	pairs := 0
	for i := 1; i < len(objects); i++ {
		want, err := applyInTurn(before, objects[i-1], objects[i])
		if err != nil {
			continue
		}
		pairs++
		got, err := applyInTurn(after, objects[i-1], objects[i])
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("seed %d: another merge (-unfitted +fitted): %v\n%s", seed, err, diff)
		}
	}
	return pairs
}

func typeConverterOf(t *testing.T, crd *schema.Unrolled) managedfields.TypeConverter {
	t.Helper()
	document, err := builder.BuildOpenAPIV3(crd.V1(), "v1", builder.Options{})
	if err != nil {
		t.Fatal(err)
	}
	converter, err := managedfields.NewTypeConverter(document.Components.Schemas, false)
	if err != nil {
		t.Fatal(err)
	}
	return converter
}

// applyInTurn returns the spec after each object is applied by a manager of its own.
func applyInTurn(converter managedfields.TypeConverter, objects ...resource.Object) (any, error) {
	manager := managedfieldstest.NewTestFieldManager(converter, runtimeschema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"})
	for i, object := range objects {
		if err := manager.Apply(&unstructured.Unstructured{Object: runtime.DeepCopyJSON(object)}, strconv.Itoa(i), true); err != nil {
			return nil, err
		}
	}
	return manager.Live().(*unstructured.Unstructured).Object["spec"], nil
}
