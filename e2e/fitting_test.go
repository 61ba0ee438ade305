//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestFittingKeepsWhatIsStored has a real server default, scale and merge inside objects that are no longer validated.
func TestFittingKeepsWhatIsStored(t *testing.T) {
	var padding []string
	for i := range 200 {
		padding = append(padding, fmt.Sprintf("option%d: {type: string}", i))
	}
	crd := strings.Replace(petWithSpec(`{type: object, properties: {`+strings.Join(padding, ", ")+`,
		replicas: {type: integer},
		tuning: {type: object, properties: {mode: {type: string, default: slow}}},
		owner: {type: object, x-kubernetes-map-type: atomic, properties: {a: {type: string}, b: {type: string}}},
		conditions: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type],
			items: {type: object, required: [type], properties: {type: {type: string}, reason: {type: string}}}}}}`),
		"served: true", "served: true, subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}", 1)
	out := t.TempDir()
	config := filepath.Join(out, "small.yaml")
	must(t, os.WriteFile(config, []byte("bundles: {minimal: {budget: 2000}}"), 0o600))
	summary, err := run(t, []byte(crd), "crdpatch", "patch", "-", "--config", config, "--out", out, "-v")
	if err != nil || !strings.Contains(summary, "stopped validating 1 object (the largest is spec)") {
		t.Fatal(summary, err)
	}

	c := startCluster(t)
	c.install(t, "-k", filepath.Join(out, "minimal"))
	const pet = "---\n{apiVersion: example.com/v1, kind: Pet, metadata: {name: rex}, spec: %s}"
	eventually(t, func() error {
		_, err := c.kubectl(t, fmt.Appendf(nil, pet, "{replicas: null, tuning: {}}"), "create", "-f", "-")
		return err
	})
	for _, manager := range []string{"a", "b"} {
		spec := fmt.Sprintf("{conditions: [{type: %s}], owner: {%[1]s: %[1]s}}", manager)
		_, err := c.kubectl(t, fmt.Appendf(nil, pet, spec), "apply", "--server-side", "--force-conflicts", "--field-manager="+manager, "-f", "-")
		must(t, err)
	}
	const want = `{"conditions":[{"type":"a"},{"type":"b"}],"owner":{"b":"b"},"tuning":{"mode":"slow"}}`
	if got, err := c.kubectl(t, nil, "get", "pet", "rex", "-o", "jsonpath={.spec}"); got != want {
		t.Errorf("stored %s, want %s: %v", got, want, err)
	}
}
