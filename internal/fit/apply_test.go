package fit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func TestAdditionsDoNotOutgrowPlainApply(t *testing.T) {
	bounded := schema.New(schema.Props{Type: schema.Integer, Minimum: new(-2147483648.0), Maximum: new(2147483647.0)})
	bounded.Origin.Wire = bounded.Keywords
	added := schema.New(schema.Props{Type: schema.String})
	added.Hints.Added = true
	added.Description = strings.Repeat("Ours. ", 20)
	text := "Theirs. " + strings.Repeat("More. ", 10)

	for name, test := range map[string]struct {
		bounded, added              int
		text                        string
		applicable, fits, keepsText bool
	}{
		"added text goes first":    {bounded: 1500, added: 400, text: text, applicable: true, fits: true, keepsText: true},
		"then the least of theirs": {bounded: 2100, text: text, applicable: true, fits: true},
		"it was too large before":  {bounded: 3000, text: text, applicable: true, keepsText: true},
		"checks stay":              {bounded: 5000, keepsText: true},
	} {
		spec := schema.New(schema.Props{Type: schema.Object})
		for i := range test.bounded + test.added {
			field := added
			if i < test.bounded {
				field = bounded.Copy()
				field.Description = test.text
			}
			spec.Fields = append(spec.Fields, schema.Field{Name: fmt.Sprintf("f%04d", i), Node: field})
		}
		crd := schematest.Widget(spec)
		result, report, applicable := fit.KeepApplicable(crd)

		keepsText := true
		for _, field := range result.Roots[0].Child("spec").Fields[:test.bounded] {
			keepsText = keepsText && field.Node.Description == test.text
		}
		fits := documentSize(t, result) <= fit.ApplyBudget(crd)
		if report.Before <= schema.AnnotationLimit || applicable != test.applicable || fits != test.fits || keepsText != test.keepsText {
			t.Errorf("%s: applicable %v, fits %v, keeps their text %v: %+v", name, applicable, fits, keepsText, report)
		}
		if result.Size(schema.BareSizer()) != crd.Size(schema.BareSizer()) {
			t.Errorf("%s: more than text changed", name)
		}
	}
}
