package validate

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/registry/rest"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// damages are edits that the server refuses in some places and not in others.
var damages = func() []func(*schema.Props) {
	edits := []func(*schema.Props){
		func(p *schema.Props) { p.Type = "" },
		func(p *schema.Props) { p.Required = nil },
		func(p *schema.Props) { p.Nullable = true },
		func(p *schema.Props) { p.Pattern = "(" },
		func(p *schema.Props) { p.MaxItems, p.MaxProperties = nil, nil },
		func(p *schema.Props) { p.Default = schematest.Raw(`{"a": "a"}`) },
		func(p *schema.Props) { p.XListType = new("set") },
		func(p *schema.Props) { p.XEmbeddedResource = true },
		func(p *schema.Props) { p.UniqueItems = true },
	}
	for _, rule := range []v1.ValidationRule{
		{Rule: "self == oldSelf"},
		{Rule: "has(self.a)", FieldPath: ".b.a"},
		{Rule: "self.all(x, self.all(y, x == y))"},
		{Rule: "self.matches('^a+b+c+d+e+f+g+$')"},
		{Rule: "true &&\ntrue"},
		{Rule: "true", Message: " "},
		{Rule: "true", MessageExpression: "self.a"},
		{Rule: "true", OptionalOldSelf: new(true)},
		{Rule: "true", Reason: new(v1.FieldValueErrorReason("Because"))},
	} {
		edits = append(edits, func(p *schema.Props) { p.XValidations = v1.ValidationRules{rule} })
	}
	return edits
}()

func TestCheckingInPartsGivesTheServersVerdict(t *testing.T) {
	compiler, err := rules.NewCompiler("1.38") // That of the library.
	if err != nil {
		t.Fatal(err)
	}
	// One Checker for all, so that what it remembers is tested too.
	checker, verdicts := NewChecker(compiler), map[bool]int{}
	for seed := range 1000 {
		random := schematest.NewRandom(seed / 4)
		crd := random.CRD(1 + seed%3)
		var paths []schema.Path
		schema.Visit(func(path schema.Path, _ *schema.Node) { paths = append(paths, slices.Clone(path)) }, crd.Roots[0])
		random = schematest.NewRandom(seed)
		crd.Roots[0] = crd.Roots[0].EditAt(schematest.Pick(random, paths...), func(n *schema.Node) *schema.Node {
			return n.With(schematest.Pick(random, damages...))
		})

		errs := validation.ValidateCustomResourceDefinition(t.Context(), crd.Internal())
		verdicts[len(errs) == 0]++
		if passes, findings := checker.passesInParts(t.Context(), crd), checker.CRD(t.Context(), crd); passes != (len(errs) == 0) || passes == findings.HasErrors() {
			t.Fatalf("seed %d: passes in parts is %v, with the findings %v; the server says %v", seed, passes, findings, errs)
		}
	}
	if verdicts[true] < 100 || verdicts[false] < 100 {
		t.Errorf("too one-sided: %v", verdicts)
	}
}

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
	var compiled compiledRules
	for seed := range 400 {
		random := schematest.NewRandom(seed)
		crd := random.CRD(3)
		validator, err := newValidator(crd, 0, crd.Roots[0], false, &compiled)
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
