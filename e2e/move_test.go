//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestMovingBetweenBundles takes a cluster that holds objects from minimal to full and back.
func TestMovingBetweenBundles(t *testing.T) {
	c := startCluster(t)
	c.install(t, "-k", "manifests/minimal")
	testExamples(t, c)
	const kinds = "wf,wftmpl,cwft,cwf,wfeb,wfts,wfat,workflowtaskresults"
	// The server caches what it read under the old schema, and a label makes it store each object under the new one.
	rewritten := func(round string) string {
		_, err := c.kubectl(t, nil, "label", kinds, "--all", "--overwrite", "round="+round)
		must(t, err)
		objects, err := c.kubectl(t, nil, "get", kinds, "-o", `jsonpath={range .items[*]}{.metadata.uid} {.spec} {.status} {.outputs}{"\n"}{end}`)
		must(t, err)
		return objects
	}
	before := rewritten("first")

	for _, apply := range [][]string{
		{"--server-side", "--field-manager=other", "--force-conflicts", "-k", "manifests/full"},
		{"-k", "manifests/minimal"},
	} {
		c.install(t, apply...)
		full := apply[0] == "--server-side"
		eventually(t, func() error {
			_, err := c.kubectl(t, []byte(`{"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "metadata": {"name": "probe"},
				"spec": {"templateDefaults": {"script": {"securityContext": {"typo": 1}}}}}`), "create", "--dry-run=server", "-f", "-")
			if (err != nil) != full {
				return fmt.Errorf("the server still has the other bundle's schema: %v", err) //nolint:errorlint // It may be nil.
			}
			return nil
		})
		if diff := cmp.Diff(before, rewritten(fmt.Sprint(full))); diff != "" {
			t.Errorf("after applying %v (-before +after):\n%s", apply, diff)
		}
	}
}
