package inspect_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/inspect"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
)

func Example() {
	crds, _, _ := bundle.Load(context.Background(), bundle.ReadOptions{}, "../../pkg/crdtest/testdata/pets.yaml")
	compiler, _ := rules.NewCompiler("")
	account := inspect.Inspect(crds[0], compiler)
	fmt.Println(account.Name, "has the most bytes at", account.Paths[0].Name)
	// Output: pets.example.com has the most bytes at spec.name
}

func TestTheCostliestRuleComesFirstAndTextStaysText(t *testing.T) {
	compiler, err := rules.NewCompiler("")
	if err != nil {
		t.Fatal(err)
	}
	account := inspect.Inspect(schematest.Widget(schematest.Node(t, `{type: object, properties: {
		cheap: {type: integer, x-kubernetes-validations: [{rule: self > 0}]},
		"dear\e": {type: array, maxItems: 100, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(n, n > 0)"}]}}}`)), compiler)
	if len(account.Rules) != 2 || account.Rules[0].Rule != "self.all(n, n > 0)" || account.Rules[0].Cost <= 100 {
		t.Errorf("got the rules %+v", account.Rules)
	}
	if text := account.Text(inspect.Style{}); strings.Contains(text, "\x1b") || !strings.Contains(text, `dear\x1b`) {
		t.Errorf("got the text %q", text)
	}
}
