package kustomize_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/crdpatch/crdpatch/internal/render/kustomize"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

func ExampleFiles() {
	spec := schema.New(schema.Props{Type: schema.Object}).WithChild("image", schema.New(schema.Props{Type: schema.String}))
	files, _, _ := kustomize.Files(schema.Graphs(schematest.Widget(spec)), "Generated.")
	fmt.Print(string(files["fields.yaml"]))
	// Output:
	// # Generated.
	// images:
	// - {"group":"example.com","kind":"Widget","path":"spec/image"}
	// nameReference:
}

// build runs kustomize with the Component of a Widget, and returns the Widget's spec.
func build(t *testing.T, specSchema, spec, kustomization string) any {
	t.Helper()
	files, findings, err := kustomize.Files(schema.Graphs(schematest.Widget(schematest.Node(t, specSchema))), "")
	if err != nil || findings != nil {
		t.Fatal(findings, err)
	}
	disk := filesys.MakeFsInMemory()
	write := func(name string, content []byte) {
		if err := disk.WriteFile(name, content); err != nil {
			t.Fatal(err)
		}
	}
	for name, content := range files {
		write("/component/"+name, content)
	}
	write("/widget.yaml", []byte(widget+spec))
	write("/kustomization.yaml", []byte("resources: [widget.yaml]\ncomponents: [component]\n"+kustomization))
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(disk, "/")
	if err != nil {
		t.Fatal(err)
	}
	data, err := built.Resources()[0].MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return schematest.Value(t, string(data)).(map[string]any)["spec"]
}

const widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\nspec: "

func TestAPatchLosesNoEntry(t *testing.T) {
	list := func(keys, protocol, required string) string {
		return `{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: ` + keys + `, items: {type: object, required: ` + required +
			`, properties: {port: {type: integer}, protocol: ` + protocol + `, note: {type: string}}}}`
	}
	specSchema := `{type: object, properties: {
		byOne: ` + list("[port]", "{type: string}", "[port]") + `,
		byTwo: ` + list("[port, protocol]", "{type: string}", "[port, protocol]") + `,
		byDefault: ` + list("[port, protocol]", "{type: string, default: TCP}", "[port]") + `}}`
	const defaulted = `byDefault: [{port: 53}, {port: 53, protocol: UDP}]`
	patch, _ := json.Marshal(widget + `{byOne: [{port: 1, note: new}], byTwo: [{port: 53, protocol: TCP, note: new}]}`)
	got := build(t, specSchema, `{byOne: [{port: 1}, {port: 2}], byTwo: [{port: 53, protocol: TCP}, {port: 53, protocol: UDP}], `+defaulted+`}`,
		"patches: [{patch: "+string(patch)+"}]")
	want := schematest.Value(t, `{byOne: [{port: 1, note: new}, {port: 2}],
		byTwo: [{port: 53, protocol: TCP, note: new}, {port: 53, protocol: UDP}], `+defaulted+`}`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWithoutGoTypesOnlyImagesAreKnown(t *testing.T) {
	specSchema := strings.ReplaceAll(`{type: object, properties: {
		tlsSecretName: T, configMapRef: {type: object, properties: {name: T}},
		pod: {type: object, properties: {containers: {type: array, items: {type: object, properties: {image: T}}}}},
		a/b: {type: object, properties: {image: T}}}}`, " T", " {type: string}")
	const spec = `{tlsSecretName: x, configMapRef: {name: x}, pod: {containers: [{image: "i:%[1]s"}]}, a/b: {image: "i:%[1]s"}}`

	got := build(t, specSchema, fmt.Sprintf(spec, "1"), `namePrefix: p-
images: [{name: i, tagSuffix: -b}]
secretGenerator: [{name: x}]
configMapGenerator: [{name: x}]`)
	if diff := cmp.Diff(schematest.Value(t, fmt.Sprintf(spec, "1-b")), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
