package explain_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/render/explain"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func ExampleExplain() {
	size := schema.New(schema.Props{Type: schema.Integer, Minimum: new(0.0), ExclusiveMinimum: true})
	size.Description = "Width in millimetres."
	crd := schematest.Widget(schema.New(schema.Props{Type: schema.Object}).WithChild("size", size))
	explanation, _ := explain.Explain(schema.Graphs(crd), "widgets.spec.size", "")
	fmt.Print(explanation.Text())
	// Output:
	// KIND:     Widget
	// VERSION:  example.com/v1
	// FIELD:    spec.size <integer>
	//
	// DESCRIPTION:
	//     Width in millimetres.
	//
	// CONSTRAINTS:
	//     * above: 0
}

func TestTextCannotBreakTheReference(t *testing.T) {
	const hostile = "a|b\n\n<script>x</script> `c|<i>` [l](u) {{ .X }} \x1b[2J\n# h\\"
	field := schema.New(schema.Props{Type: schema.String, Pattern: hostile})
	field.Description = hostile
	object := schema.New(schema.Props{Type: schema.Object}).WithChild(hostile, field)
	object.Description = hostile
	crds := schema.Graphs(schematest.Widget(object.WithChild(hostile+"2", object)))

	reference := string(explain.Reference(crds, "Generated."))
	body := strings.NewReplacer("<!-- Generated. -->", "", "<br>", "", "<code>", "", "</code>", "").Replace(reference)
	if found := regexp.MustCompile(`<|\x1b|\{\{|[^\\]\]\(u\)|(?m)^# h`).FindString(body); found != "" {
		t.Errorf("found %q in:\n%s", found, reference)
	}
	for line := range strings.Lines(body) {
		if strings.Contains(line, "|") && strings.Count(line, "|") != 5 {
			t.Errorf("not a row of four cells: %s", line)
		}
	}
	links := regexp.MustCompile(`\]\(#(.*?)\)`).FindAllStringSubmatch(body, -1)
	for _, link := range links {
		if !strings.Contains(strings.ToLower(strings.ReplaceAll(body, `\_`, "_")), "\n## "+link[1]+"\n") {
			t.Errorf("no section for the link %s", link[0])
		}
	}
	explanation, err := explain.Explain(crds, "widget.spec", "")
	if err != nil || len(links) == 0 || strings.Contains(explanation.Text(), "\x1b") {
		t.Errorf("got %v, %d links and %q", err, len(links), explanation.Text())
	}
}
