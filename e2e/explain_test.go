//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"
)

var forMaintainers = regexp.MustCompile(`TODO|\+(kubebuilder|optional|listType|crdpatch)|<empty>|<no description>`)

// testExplain reads what kubectl explain prints, beside crdpatch explain.
func testExplain(t *testing.T, c *cluster) {
	for query, want := range map[string]string{
		"workflow.spec":                         "Units of work that the entrypoint, steps and tasks call by name.",
		"cronworkflow.spec":                     "workflowSpec",
		"workflowtemplate.spec":                 "Values for the fields that a template leaves unset.",
		"workflowtaskresult.outputs.parameters": "DESCRIPTION: Values that later steps can read. FIELDS:",
	} {
		var theirs string
		// The server publishes a schema a moment after the CRD is established.
		eventually(t, func() (err error) {
			theirs, err = c.kubectl(t, nil, "explain", query)
			return err
		})
		ours, err := run(t, nil, "crdpatch", "explain", query)
		must(t, err)
		for _, text := range []string{theirs, ours} {
			if !strings.Contains(strings.Join(strings.Fields(text), " "), want) || forMaintainers.MatchString(text) {
				t.Errorf("%s: want %q and nothing for maintainers in:\n%s", query, want, text)
			}
		}
	}
}
