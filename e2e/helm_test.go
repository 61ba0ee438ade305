//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (c *cluster) helm(t *testing.T, args ...string) error {
	t.Helper()
	_, err := run(t, nil, "helm", append([]string{"--kubeconfig", c.kubeconfig, "--repository-cache", c.dir}, args...)...)
	return err
}

// chartOf returns the chart that patch makes of CRDs.
func chartOf(t *testing.T, crds string) string {
	t.Helper()
	out := t.TempDir()
	config := filepath.Join(out, "config.yaml")
	must(t, os.WriteFile(config, []byte("chart: {}"), 0o600))
	_, err := run(t, []byte(crds), "crdpatch", "patch", "-", "--config", config, "--out", out)
	must(t, err)
	return filepath.Join(out, "chart")
}

func TestHelm(t *testing.T) {
	c := startCluster(t)
	get := func(args ...string) string {
		t.Helper()
		out, err := c.kubectl(t, nil, append([]string{"get"}, args...)...)
		must(t, err)
		return out
	}

	t.Run("our chart", func(t *testing.T) {
		must(t, c.helm(t, "lint", "--strict", "manifests/chart"))
		if err := c.helm(t, "install", "ours", "manifests/chart", "--set", "kinds.Workflwo=false"); !strings.Contains(fmt.Sprint(err), "Workflwo") {
			t.Errorf("a misspelt kind: %v", err)
		}
		must(t, c.helm(t, "install", "ours", "manifests/chart", "--set", "kinds.CronWorkflow=false"))
		if crds := get("crds", "-o", "name"); strings.Count(crds, "argoproj.io") != 7 || strings.Contains(crds, "cron") {
			t.Errorf("with CronWorkflow off, the CRDs are:\n%s", crds)
		}
		must(t, c.helm(t, "upgrade", "ours", "manifests/chart", "--reset-values"))
		testExamples(t, c)
		must(t, c.helm(t, "uninstall", "ours"))
		if crds := get("crds", "-o", "name"); strings.Count(crds, "argoproj.io") != 8 || get("workflows", "-o", "name") == "" {
			t.Errorf("after uninstalling, the CRDs are:\n%s", crds)
		}
	})

	t.Run("taking over, upgrading and rolling back", func(t *testing.T) {
		const old, next = "{{ .Values.x }} <no value>", "{{ fail }}"
		crd := func(description string) string {
			return petWithSpec(`{type: string, description: "` + description + `"}`)
		}
		wantDescription := func(want string) {
			t.Helper()
			if got := get("crd", "pets.example.com", "-o", "jsonpath={.spec.versions[0].schema.openAPIV3Schema.properties.spec.description}"); got != want {
				t.Errorf("got the description %q, want %q", got, want)
			}
		}
		_, err := c.kubectl(t, []byte("---\n"+crd("by kubectl")), "apply", "-f", "-")
		must(t, err)
		must(t, c.helm(t, "install", "pets", chartOf(t, crd(old)), "--take-ownership", "--force-conflicts"))
		wantDescription(old)
		must(t, c.helm(t, "upgrade", "pets", chartOf(t, crd(next))))
		wantDescription(next)
		must(t, c.helm(t, "rollback", "pets"))
		wantDescription(old)
	})

	t.Run("text that does not compress fills the Secret and no more", func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		var fields, crds strings.Builder
		for i := range 1500 {
			fmt.Fprintf(&fields, "f%d: {type: string, description: x", i)
			for range 40 {
				fmt.Fprintf(&fields, "%x", random.Uint64())
			}
			fields.WriteString("}, ")
		}
		for _, group := range []string{"a.example.com", "b.example.com", "c.example.com"} {
			crds.WriteString("---\n" + strings.ReplaceAll(petWithSpec("{type: object, properties: {"+fields.String()+"}}"), "example.com", group) + "\n")
		}
		must(t, c.helm(t, "install", "large", chartOf(t, crds.String())))
		// kubectl prints the release, which is base64 itself, as base64.
		if size := len(get("secret", "sh.helm.release.v1.large.v1", "-o", "jsonpath={.data.release}")) / 4 * 3; size < 1<<20*85/100 {
			t.Errorf("the release takes only %d bytes of its Secret", size)
		}
	})
}
