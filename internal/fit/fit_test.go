package fit_test

import (
	"fmt"
	"strings"
	"testing"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// wide returns an object of 20 described strings, whose names start with prefix.
func wide(prefix string) *schema.Node {
	n := schema.New(schema.Props{Type: schema.Object})
	for i := range 20 {
		field := schema.New(schema.Props{Type: schema.String})
		field.Description = "The first sentence, e.g. this one. The second is much longer than the first."
		n = n.WithChild(fmt.Sprint(prefix, i), field)
	}
	return n
}

func object(children map[string]*schema.Node) *schema.Node {
	n := schema.New(schema.Props{Type: schema.Object})
	for name, child := range children {
		n = n.WithChild(name, child)
	}
	return n
}

// fitBare fits a CRD to its size without text, and some bytes more or less.
func fitBare(t *testing.T, crd *schema.Unrolled, more int) (*schema.Node, fit.Report) {
	t.Helper()
	fitted, report, err := fit.Fit(crd, fit.Budget{Bytes: crd.Size(schema.BareSizer()) + more})
	if err != nil {
		t.Fatal(err)
	}
	return fitted.Roots[0].Child("spec"), report
}

func TestTextGoesBeforeStructure(t *testing.T) {
	crd := schematest.Widget(object(map[string]*schema.Node{"a": wide("a"), "b": wide("b")}))
	if _, report := fitBare(t, crd, 0); report.LostValidation() || report.Undescribed != 40 {
		t.Errorf("with room for the structure alone: %v", report)
	}
	spec, report := fitBare(t, crd, 40*55)
	if got := spec.Child("b").Child("b9").Description; got != "The first sentence, e.g. this one." || report.Undescribed > 0 {
		t.Errorf("with room for first sentences: %q, %v", got, report)
	}
}

func TestFirstUseKeepsItsDepth(t *testing.T) {
	deep := wide("outer").WithChild("inner", wide("inner"))
	list := schema.New(schema.Props{Type: schema.Array}).WithChild(schema.Each, deep)
	spec, _ := fitBare(t, schematest.Widget(object(map[string]*schema.Node{"a": deep, "list": list})), -900)
	if len(spec.Child("list").Elem.Child("inner").Fields) == 0 || !spec.Child("a").KeepsUnknown() {
		t.Error("the copy in the list should be whole, and the other open")
	}
}

func TestPriorities(t *testing.T) {
	for priority, wantOpen := range map[schema.Priority]string{schema.Low: "a", schema.High: "b"} {
		marked := wide("longer")
		marked.Hints.Priority = priority
		spec, _ := fitBare(t, schematest.Widget(object(map[string]*schema.Node{"a": marked, "b": wide("b")})), -100)
		for name, child := range spec.Children() {
			if child.KeepsUnknown() != (name == wantOpen) {
				t.Errorf("priority %d: %s open is %v", priority, name, child.KeepsUnknown())
			}
		}
	}
}

func TestRulesStayOnlyIfTheyMeanTheSame(t *testing.T) {
	for rule, stays := range map[string]bool{
		"has(self.list)":                      true,
		"size(self.list) > 0":                 true,
		"self.list.all(x, x.a0 != '')":        true,
		"self.?name.orValue('') != 'x'":       true,
		"self.list.all(x, x.a1 != '')":        false,
		"self.list[0].a1 != ''":               false,
		"self.list == oldSelf.list":           false,
		"self.list.filter(x, true)[0].a1!=''": false,
	} {
		list := schema.New(schema.Props{Type: schema.Array, XListType: new("map"), XListMapKeys: []string{"a0"}}).
			WithChild(schema.Each, wide("a").WithRequired("a0"))
		spec := object(map[string]*schema.Node{"list": list, "name": schema.New(schema.Props{Type: schema.String})}).
			With(func(p *schema.Props) { p.XValidations = v1.ValidationRules{{Rule: rule}} })
		fitted, report := fitBare(t, schematest.Widget(spec), -100)
		if len(report.Opened) != 1 || (len(fitted.XValidations) == 1) != stays || (report.LostRules == 0) != stays {
			t.Errorf("%s: kept %v, and reported: %v", rule, fitted.XValidations, report)
		}
	}
}

func TestSelectableFieldsStayDeclared(t *testing.T) {
	crd := schematest.Widget(object(map[string]*schema.Node{"a": wide("a"), "z": wide("longer")}))
	crd.Spec.Versions[0].SelectableFields = []v1.SelectableField{{JSONPath: ".spec.z.longer1"}}
	if spec, _ := fitBare(t, crd, -100); spec.Child("z").Child("longer1") == nil {
		t.Error("the selectable field is gone")
	}
}

func TestTooLargeNamesTheLargestPart(t *testing.T) {
	crd := schematest.Widget(wide("a"))
	crd.Meta.Annotations = map[string]string{"note": strings.Repeat("x", 2000)}
	if _, _, err := fit.Fit(crd, fit.Budget{Bytes: 1000}); err == nil || !strings.Contains(err.Error(), "largest parts are the names, columns, labels and annotations (2,") {
		t.Error(err)
	}
}

func ExampleFit() {
	crd := schematest.Widget(object(map[string]*schema.Node{"limits": wide("limit")}))
	_, report, _ := fit.Fit(crd, fit.Budget{Bytes: 600})
	fmt.Println(report)
	// Output: stopped validating 1 object (the largest is spec.limits)
}

func TestNodeBudget(t *testing.T) {
	fitted := 0
	for seed := range 200 {
		crd := schematest.Widget(schematest.NewRandom(seed).Object(4))
		most := crd.Nodes() * (40 + seed%60) / 100
		smaller, report, err := fit.Fit(crd, fit.Budget{Bytes: 1 << 20, Nodes: most})
		if err != nil {
			continue
		}
		fitted++
		if smaller.Nodes() > most || len(report.Opened) == 0 {
			t.Errorf("seed %d: %d nodes of %d, with %s", seed, smaller.Nodes(), most, report)
		}
	}
	if fitted < 50 {
		t.Errorf("only %d CRDs could be fitted", fitted)
	}
}

func TestDeepCRDCanBeReadBack(t *testing.T) {
	spec := schema.New(schema.Props{Type: schema.String})
	for range 700 {
		spec = schema.New(schema.Props{Type: schema.Object}).WithChild("next", spec)
	}
	fitted, report, err := fit.Fit(schematest.Widget(spec), fit.Budget{Bytes: 1 << 20})
	if err != nil || len(report.Opened) != 1 {
		t.Fatal(report, err)
	}
	if _, findings := yamldoc.ParseSchemas("crd", crdyaml.YAML("", nil, fitted, 0)); len(findings) > 0 {
		t.Error(findings)
	}
}
