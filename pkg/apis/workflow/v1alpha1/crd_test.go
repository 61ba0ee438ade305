package v1alpha1_test

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/apis/workflow/v1alpha1"
	"github.com/crdpatch/crdpatch/pkg/crdtest"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

const manifests = "../../../../manifests"

var (
	bundles = []string{"full", "minimal"}
	loaded  sync.Map
)

func crdOf(t *testing.T, bundleName, kind string) *schema.Unrolled {
	t.Helper()
	path := filepath.Join(manifests, bundleName, "argoproj.io_"+strings.ToLower(kind)+"s.yaml")
	if crd, ok := loaded.Load(path); ok {
		return crd.(*schema.Unrolled)
	}
	crds, findings, err := bundle.Load(t.Context(), bundle.ReadOptions{}, path)
	if len(crds) != 1 {
		t.Fatal(findings, err)
	}
	loaded.Store(path, crds[0])
	return crds[0]
}

// verdictOn returns what a bundle has against an object, whose fields beside its kind and metadata are given in YAML.
func verdictOn(t *testing.T, bundleName, kind, fields string) string {
	t.Helper()
	object := schematest.Value(t, "{apiVersion: argoproj.io/v1alpha1, kind: "+kind+", metadata: {generateName: a-}, "+fields+"}").(resource.Object)
	validator, err := resource.NewValidator(crdOf(t, bundleName, kind), 0, resource.Options{Only: []resource.Object{object}, WithStatus: true})
	if err != nil {
		t.Fatal(err)
	}
	verdict := validator.Create(t.Context(), object)
	complaints := verdict.Unknown
	for _, cause := range verdict.Refusals {
		complaints = append(complaints, cause.Field+" "+cause.Message)
	}
	return strings.Join(complaints, "; ")
}

func TestBundlesKeepWhatTheTypesWrite(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for _, name := range bundles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			crdtest.RoundTrip(t, scheme, filepath.Join(manifests, name), crdtest.Options{Objects: 3})
		})
	}
}

func TestMistakesAreRefused(t *testing.T) {
	for spec, want := range map[string]string{
		"{entrypoint: a, templates: [{name: a, container: {image: a}}]}": "",
		"{entrypont: a}":                                     "entrypont",
		"{templates: [{container: {imgae: a}}]}":             "container.imgae",
		"{arguments: {parameters: {a: b}}}":                  "must be of type array",
		"{templates: [{steps: [{name: a}]}]}":                "must be of type array",
		"{priority: 3000000000}":                             "priority",
		"{templates: [{plugin: {a: 1, b: 2}}]}":              "plugin",
		"{templates: [{container: {}, suspend: {}}]}":        "at most one",
		"{templates: [{steps: [[{name: a}]], timeout: 1m}]}": "timeout",
		"{templates: [{resource: {action: get, manifest: a, manifestFrom: {artifact: {name: a}}}}]}": "not both",
		"{templates: [{dag: {tasks: [{name: 1a, depends: b}]}}]}":                                    "digit",
		"{arguments: {artifacts: [{name: a, raw: {data: a}, git: {repo: a}}]}}":                      "at most one",
	} {
		for _, name := range bundles {
			for _, kind := range []string{"Workflow", "WorkflowTemplate", "ClusterWorkflowTemplate", "CronWorkflow"} {
				fields := "spec: " + spec
				if kind == "CronWorkflow" {
					fields = "spec: {schedules: ['@daily'], workflowSpec: " + spec + "}"
				}
				if got := verdictOn(t, name, kind, fields); !strings.Contains(got, want) || (got == "") != (want == "") {
					t.Errorf("%s %s %s: got %q, want %q", name, kind, spec, got, want)
				}
			}
		}
	}
}

func TestControllerWritesAreAccepted(t *testing.T) {
	const template = "{name: '', container: {name: ''}, script: {}, steps: [null], parallelism: 0, inputs: {parameters: [{}]}}"
	for kind, fields := range map[string]string{
		"Workflow":           "spec: {}, status: {startedAt: null, nodes: {a: {outputs: {exitCode: '1'}}}, storedTemplates: {a: " + template + "}}",
		"WorkflowTaskSet":    "spec: {tasks: {a: " + template + "}}, status: {nodes: {a: {outputs: {artifacts: [{}]}}}}",
		"WorkflowTaskResult": "outputs: {parameters: [{name: 'a b'}], artifacts: [{s3: {}, raw: {}}]}",
	} {
		for _, name := range bundles {
			if got := verdictOn(t, name, kind, fields); got != "" {
				t.Errorf("%s %s: %s", name, kind, got)
			}
		}
	}
}

func TestFieldsAreDescribed(t *testing.T) {
	expectText := func(bundleName string, wanted func(schema.Path) bool) {
		schema.Visit(func(path schema.Path, n *schema.Node) {
			if len(path) > 0 && path[len(path)-1] != schema.Each && wanted(path) && n.Description == "" {
				t.Errorf("%s: %s has no description", bundleName, path)
			}
		}, crdOf(t, bundleName, "Workflow").Roots[0])
	}
	expectText("minimal", func(path schema.Path) bool { return len(path) == 2 && path[0] == "spec" })
	expectText("full", func(path schema.Path) bool {
		if path[0] == "status" {
			return len(path) == 2 || len(path) == 4 && path[1] == "nodes"
		}
		return path[0] == "spec" && !slices.Contains(path[:len(path)-1], "inline") && !slices.Contains(path[:len(path)-1], "templateDefaults")
	})
}

func TestWhatArgoTakesIsAccepted(t *testing.T) {
	const placeholder = `resource: {action: "{{inputs.parameters.verb}}"}`
	for _, template := range []string{
		placeholder,
		"steps: [[{name: s, inline: {" + placeholder + "}}]]",
		"steps: [[{name: s, inline: {inputs: {parameters: [{name: a, value: 3}, {name: b, default: true}]}}}]]",
		"dag: {tasks: [{name: t, inline: {steps: [[{name: s, inline: {inputs: {parameters: [{name: a, value: 1.5}]}}}]]}}]}",
		"steps: [[{name: s, inline: {memoize: {key: k, cache: {configMap: {name: c}}}}}]]",
	} {
		for _, name := range bundles {
			if got := verdictOn(t, name, "Workflow", "spec: {templates: [{name: main, "+template+"}]}"); got != "" {
				t.Errorf("%s refuses %s: %s", name, template, got)
			}
		}
	}
	tasks := strings.Repeat("{name: t, template: w}, ", 201)
	if got := verdictOn(t, "full", "Workflow", "spec: {templates: [{name: main, dag: {tasks: ["+tasks+"]}}]}"); !strings.Contains(got, "at most 200") {
		t.Errorf("a DAG of 201 tasks: %s", got)
	}
	if got := verdictOn(t, "full", "CronWorkflow", `spec: {schedules: ["CRON_TZ=UTC 0 1 * * *"], workflowSpec: {}}`); !strings.Contains(got, "should match") {
		t.Errorf("a time zone in a schedule: %s", got)
	}
}
