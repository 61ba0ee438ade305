package crdcheck

import (
	"slices"
	"testing"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/schematest"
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
