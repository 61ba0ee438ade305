//go:build e2e

package e2e

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

// deepWorkflow has a container three inline levels down, deeper than a CRD validates.
const deepWorkflow = `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {generateName: deep-, creationTimestamp: null}
spec:
  templates:
  - name: main
    steps:
    - - name: one
        inline:
          dag:
            tasks:
            - name: two
              inline:
                steps:
                - - name: three
                    inline:
                      retryStrategy: {limit: 3, retryPolicy: Always}
                      plugin: {mine: {anything: [1]}}
                      container:
                        resources: {limits: {cpu: 0.5}}
                        image: alpine
`

func TestEditor(t *testing.T) {
	e := startEditor(t, absolute(t, "manifests/schemas/all.json"), "*.yaml")
	for _, mistake := range []struct {
		right, wrong, message string
		line                  int
	}{
		{"image:", "imgae:", "imgae", 20},
		{"Always", "Allways", "OnFailure", 16},
		{"generateName", "generatename", "generatename", 2},
		{"{limits: {cpu: 0.5}}", "[]", "Incorrect type", 19},
	} {
		_, found := e.open(strings.Replace(deepWorkflow, mistake.right, mistake.wrong, 1))
		if len(found) != 1 || found[0].Range.Start.Line != mistake.line || !strings.Contains(found[0].Message, mistake.message) {
			t.Errorf("%+v: got %+v", mistake, found)
		}
	}

	// EXAMPLES names another folder of valid resources to try.
	files, err := yamldoc.Files([]string{cmp.Or(os.Getenv("EXAMPLES"), absolute(t, "examples"))})
	must(t, err)
	valid := deepWorkflow + "---\n{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {other: 1}}\n---\n"
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		if _, found := e.open(string(text)); len(found) > 0 {
			t.Errorf("%s: %+v", file, found)
		}
	}
	uri, found := e.open(valid)
	if len(found) > 0 || len(files) == 0 {
		t.Errorf("%d examples, and in a valid file: %+v", len(files), found)
	}

	if hover := e.ask("hover", uri, 16, 24); !strings.Contains(hover, "try again") {
		t.Errorf("hover on retryStrategy: %s", hover)
	}
	uri, _ = e.open(deepWorkflow + strings.Repeat(" ", 24) + "work")
	if offers := e.ask("completion", uri, 21, 28); !strings.Contains(offers, `"workingDir"`) {
		t.Errorf("completion in a container: %.500s", offers)
	}
	uri, _ = e.open("kind: ")
	if offers := e.ask("completion", uri, 0, 6); !strings.Contains(offers, `"CronWorkflow"`) {
		t.Errorf("completion of the kind: %.500s", offers)
	}
}

// TestEditorOnPatchedCRDs also shows that a modeline works, and that patterns in Go's syntax survive JavaScript.
func TestEditorOnPatchedCRDs(t *testing.T) {
	out := t.TempDir()
	_, err := run(t, []byte(petWithSpec(`{type: object, properties: {name: {type: string, pattern: '(?i)\A[[:alpha:]\p{Greek}\-]+\z'}}}`)), "crdpatch", "patch", "-", "--out", out)
	must(t, err)
	e := startEditor(t, filepath.Join(out, "schemas/all.json"), "none")
	for name, mistakes := range map[string]int{"Rex-Ω": 0, "Rex2": 1} {
		_, found := e.open("# yaml-language-server: $schema=" + filepath.Join(out, "schemas/example.com/pet_v1.json") +
			"\n{apiVersion: example.com/v1, kind: Pet, spec: {name: " + name + "}}\n")
		if len(found) != mistakes {
			t.Errorf("%s: got %+v", name, found)
		}
	}
}

func petWithSpec(spec string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pets.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Pet, plural: pets},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + spec + `}}}}]}}`
}

func TestKubeconform(t *testing.T) {
	args := []string{"-summary", "-schema-location", "manifests/schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"}
	out, err := run(t, nil, "kubeconform", append(args, "examples")...)
	if err != nil || strings.Contains(out, "Valid: 0") || !strings.Contains(out, "Skipped: 0") {
		t.Errorf("on the examples: %s %v", out, err)
	}
	out, err = run(t, []byte(strings.Replace(deepWorkflow, "image:", "imgae:", 1)), "kubeconform", append(args, "-")...)
	if err == nil || !strings.Contains(out, "imgae") {
		t.Errorf("on a typo: %s %v", out, err)
	}
}
