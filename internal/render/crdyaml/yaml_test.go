package crdyaml_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	yaml12 "go.yaml.in/yaml/v3"
	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	yaml11 "sigs.k8s.io/yaml"

	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// FuzzTextStaysText puts text in every kind of place, and reads it back as YAML 1.1 and 1.2.
func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{
		"", "plain", "=", "<<", "on", "No", "~", "null", "1e3", "010", "1_000", "12:30", "2024-01-02", ".inf", "a: b", "a #b", "a:", "- a", "*a", "!a",
		"two\nlines", "gap\n\nbetween", " lead\nx", "trail \nx", "end\n", "a\n\tb", "a\n  b", "a\r\nb", "a\n---\nb", "it's", `back\slash 'q'`, "{{ .X }}",
		"\x00\x1b\x7f", "\u0085\u00a0\u2028\ufeff", "é😀", "<&>", strings.Repeat("long ", 300),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || text == schema.Each {
			return
		}
		quoted, _ := json.Marshal(text)
		field := schema.New(schema.Props{
			Type: schema.String, Pattern: text, Enum: []v1.JSON{{Raw: quoted}}, Maximum: new(1e21), Minimum: new(1e-7),
			Default: schematest.Raw(`[[` + string(quoted) + `, []], {` + string(quoted) + `: [{}, null, true]}]`),
		})
		field.Description = text
		crd := schematest.Widget(schema.New(schema.Props{Type: schema.Object}).WithChild(text, field))
		data := crdyaml.YAML(text, []string{text}, crd, 0)

		var as12 any
		if err := yaml12.Unmarshal(data, &as12); err != nil {
			t.Fatalf("%v\n%s", err, data)
		}
		json12, _ := json.Marshal(as12)
		json11, err := yaml11.YAMLToJSONStrict(data)
		if err != nil {
			t.Fatalf("%v\n%s", err, data)
		}
		oneLine, err := yaml11.YAMLToJSONStrict(append(crdyaml.Comment(text), crdyaml.JSON(crd)...))
		if err != nil && len(text) < 1000 { // YAML takes no longer key without a question mark.
			t.Fatalf("%v\n%s", err, crdyaml.JSON(crd))
		} else if err != nil {
			oneLine = crdyaml.JSON(crd)
		}
		want, _ := json.Marshal(crd.V1().Spec)
		for _, document := range [][]byte{json11, json12, oneLine} {
			var got struct{ Spec any }
			var wanted any
			if json.Unmarshal(document, &got) != nil || json.Unmarshal(want, &wanted) != nil || !cmp.Equal(wanted, got.Spec) {
				t.Fatalf("%s\n%s", cmp.Diff(wanted, got.Spec), data)
			}
		}
		if size := crd.Size(schema.TextSizer()); size != len(json11) {
			t.Errorf("measured %d bytes, and the JSON has %d", size, len(json11))
		}
	})
}

func TestLayoutIsControllerGens(t *testing.T) {
	words := []string{
		"a", "word", "considerably-longer", " ", " ", " ", " ", "  ", "\n", "\t", ":", "#", "'", `"`, `\`, "-", "é", "😀", "1", "30d", "0.5", "true", "[", "?",
	}
	for seed := range 2000 {
		random := schematest.NewRandom(seed)
		var text strings.Builder
		for range 1 + random.IntN(1+seed%60) {
			text.WriteString(schematest.Pick(random, words[:6+seed%(len(words)-5)]...))
		}
		quoted, _ := json.Marshal(text.String())
		field := schema.New(schema.Props{Type: schema.String, Enum: []v1.JSON{{Raw: quoted}}})
		field.Description = text.String()
		spec := schema.New(schema.Props{Type: schema.Object})
		for _, name := range []string{"s3", "s10", "sA", "s_a", "sa", "s-a", "S"} {
			spec = spec.WithChild(name, field)
		}
		crd := schematest.Widget(spec)

		v1 := crd.V1()
		want, err := yaml11.Marshal(map[string]any{"apiVersion": v1.APIVersion, "kind": v1.Kind, "metadata": v1.ObjectMeta, "spec": v1.Spec})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff("---\n"+string(want), string(crdyaml.YAML("", nil, crd, 0))); diff != "" {
			t.Fatalf("seed %d, %q (-library +ours):\n%s", seed, &text, diff)
		}
	}
}
