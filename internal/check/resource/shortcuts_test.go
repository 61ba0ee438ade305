package resource

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/crdpatch/crdpatch/internal/schematest"
)

func TestNarrowingKeepsTheVerdict(t *testing.T) {
	refused := 0
	for seed := range 300 {
		random := schematest.NewRandom(seed)
		crd := random.CRD(3)
		object, old := random.Resource(crd), random.Resource(crd)
		old["metadata"] = object["metadata"]
		var verdicts [2][]Verdict
		for i, opts := range []Options{{}, {Only: []Object{object, old}}} {
			validator, err := NewValidator(crd, 0, opts)
			if err != nil {
				t.Fatal(err)
			}
			verdicts[i] = []Verdict{validator.Create(t.Context(), object), validator.Update(t.Context(), object, old)}
		}
		ignoreMetadata := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "metadata" })
		anyOrder := cmpopts.SortSlices(func(a, b metav1.StatusCause) bool { return a.Field+a.Message < b.Field+b.Message })
		if diff := cmp.Diff(verdicts[0], verdicts[1], ignoreMetadata, anyOrder); diff != "" {
			t.Fatalf("seed %d (-whole +narrowed):\n%s", seed, diff)
		}
		if !verdicts[0][0].Accepted() {
			refused++
		}
	}
	if refused < 30 || refused > 270 {
		t.Errorf("too one-sided: %d refused", refused)
	}
}

func TestTheQuickCheckAcceptsOnlyWhatTheServerDoes(t *testing.T) {
	// The key says whether the quick check accepts, and whether the server does.
	counts := map[[2]bool]int{}
	var compiled CompiledRules
	for seed := range 400 {
		random := schematest.NewRandom(seed)
		crd := random.CRD(3)
		validator, err := NewValidator(crd, 0, Options{Compiled: &compiled})
		if err != nil {
			t.Fatal(err)
		}
		for range 10 {
			object := random.Resource(crd)
			unabridged := &Validator{structural: validator.structural, defaulted: validator.structural, keyed: validator.structural}
			_, want := unabridged.decode(object)
			if _, got := validator.decode(object); !cmp.Equal(want, got) {
				t.Fatalf("seed %d (-whole schema +parts):\n%s", seed, cmp.Diff(want, got))
			}
			var accepts [2]bool
			for i, strategy := range []rest.RESTCreateStrategy{validator.quick, validator.whole()} {
				u, _ := validator.decode(object)
				rest.FillObjectMetaSystemFields(u)
				accepts[i] = rest.BeforeCreate(strategy, inNamespaceOf(t.Context(), u), u) == nil
			}
			if counts[accepts]++; accepts[0] && !accepts[1] {
				t.Fatalf("seed %d: the server refuses %v", seed, object)
			}
		}
	}
	if counts[[2]bool{true, true}] < 500 || counts[[2]bool{false, false}] < 500 || counts[[2]bool{false, true}] > 200 {
		t.Errorf("too one-sided, or too seldom quick: %v", counts)
	}
}
