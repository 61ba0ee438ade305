//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// instanceIDOverlay is the overlay of docs/instance-id.md, with a prefix and a namespace that must do no harm.
const instanceIDOverlay = `namePrefix: team-
namespace: team
components: [instance-id]
patches:
  - patch: |-
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        name: workflow-instance-id
      spec:
        variables:
          - name: ids
            expression: "['blue', 'green']"
`

func TestInstanceIDPolicy(t *testing.T) {
	const label = "workflows.argoproj.io/controller-instanceid"
	c := startCluster(t)
	c.install(t, "-f", "manifests/minimal/argoproj.io_workflows.yaml", "-f", "manifests/minimal/argoproj.io_workflowtemplates.yaml")
	create := func(kind, metadata string, args ...string) error {
		_, err := c.kubectl(t, fmt.Appendf(nil, `{"apiVersion": "argoproj.io/v1alpha1", "kind": %q, "metadata": {%s}, "spec": {"entrypoint": "main"}}`, kind, metadata),
			append([]string{"create", "-f", "-"}, args...)...)
		return err
	}
	kubectl := func(args string) error {
		_, err := c.kubectl(t, nil, strings.Fields(args)...)
		return err
	}
	labelled := func(name, id string) string { return fmt.Sprintf(`"name": %q, "labels": {%q: %q}`, name, label, id) }
	const finalizer = `, "finalizers": ["example.com/keep"]`
	must(t, create("Workflow", `"name": "unlabelled"`+finalizer))
	must(t, create("Workflow", labelled("retired", "red")+finalizer))
	must(t, create("Workflow", `"name": "adopted"`))

	overlay := t.TempDir()
	must(t, os.CopyFS(filepath.Join(overlay, "instance-id"), os.DirFS(filepath.Join(projectRoot, "manifests", "instance-id"))))
	must(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), []byte(instanceIDOverlay), 0o600))
	must(t, kubectl("apply -k "+overlay))
	eventually(t, func() error {
		if create("Workflow", `"name": "probe"`, "--dry-run=server") == nil {
			return errors.New("the policy is not in force")
		}
		return nil
	})

	const missing = label + " is missing, so no controller would run this Workflow: set it to one of: blue, green"
	// The steps run in this order.
	for _, step := range []struct {
		name    string
		err     error
		refusal string
	}{
		{"no labels", create("Workflow", `"name": "a"`), missing},
		{"other labels", create("Workflow", `"name": "a", "labels": {"a": "b"}`), missing},
		{"empty id", create("Workflow", labelled("a", "")), `is "", which is not a configured id`},
		{"the id that the overlay replaced", create("Workflow", labelled("a", "default")), `is "default", which is not a configured id`},
		{"first id", create("Workflow", labelled("a", "blue")), ""},
		{"other kind", create("WorkflowTemplate", `"name": "a"`), ""},
		{"move to the second id", kubectl("label wf a --overwrite " + label + "=green"), ""},
		{"move to an unknown id", kubectl("label wf a --overwrite " + label + "=red"), `is "red", which`},
		{"remove the label", kubectl("label wf a " + label + "-"), missing},
		{"label an old one wrongly", kubectl("label wf adopted " + label + "=red"), `is "red", which`},
		{"label an old one", kubectl("label wf adopted " + label + "=blue"), ""},
		{"update old ones", kubectl("label wf unlabelled retired a=b"), ""},
		{"delete old ones", kubectl("delete wf unlabelled retired --wait=false"), ""},
		{"release the unlabelled", kubectl(`patch wf unlabelled --type=merge -p {"metadata":{"finalizers":null}}`), ""},
		{"release the retired", kubectl(`patch wf retired --type=merge -p {"metadata":{"finalizers":null}}`), ""},
		{"the unlabelled is gone", kubectl("get wf unlabelled"), "NotFound"},
		{"the retired is gone", kubectl("get wf retired"), "NotFound"},
	} {
		if (step.err == nil) != (step.refusal == "") || !strings.Contains(fmt.Sprint(step.err), step.refusal) {
			t.Errorf("%s: got %v, want the refusal %q", step.name, step.err, step.refusal)
		}
	}
}
