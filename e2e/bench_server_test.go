//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

var benchBundles = flag.String("bundles", "manifests/full,manifests/minimal", "the bundles of the workflow API whose cost to the server is measured")

// serverCost installs a bundle on a new server, and creates Workflows there. It reads Linux's /proc.
func serverCost(b *testing.B, dir string) string {
	b.Helper()
	if !filepath.IsAbs(dir) {
		dir = absolute(b, dir)
	}
	crds, _, err := bundle.Load(b.Context(), bundle.ReadOptions{}, dir)
	must(b, err)
	nodes := 0
	for _, crd := range crds {
		nodes += crd.Nodes()
	}
	c := startCluster(b)
	c.install(b, "--server-side", "-k", dir)
	workflows := dynamic.NewForConfigOrDie(c.restConfig(b)).
		Resource(schema.GroupVersionResource{Group: "argoproj.io", Version: "v1alpha1", Resource: "workflows"}).Namespace("default")
	var workflow unstructured.Unstructured
	must(b, workflow.UnmarshalJSON([]byte(`{"apiVersion": "argoproj.io/v1alpha1", "kind": "Workflow", "metadata": {"generateName": "a"},
		"spec": {"entrypoint": "a", "templates": [{"name": "a", "container": {"image": "a", "command": ["true"]}}]}}`)))
	create := func(count int) {
		for range count {
			_, err := workflows.Create(b.Context(), &workflow, metav1.CreateOptions{})
			must(b, err)
		}
	}
	number := func(file, pattern string) (sum float64) {
		for _, digits := range regexp.MustCompile(pattern).FindSubmatch(read(b, fmt.Sprint("/proc/", c.serverProcess, "/", file)))[1:] {
			n, err := strconv.ParseFloat(string(digits), 64)
			must(b, err)
			sum += n
		}
		return sum
	}
	cpuMilliseconds := func() float64 { return 10 * number("stat", `\) (?:\S+ ){11}(\d+) (\d+)`) }

	// The server builds its OpenAPI documents for some time after a CRD is established.
	create(50)
	for before := -1e3; cpuMilliseconds()-before > 100; time.Sleep(2 * time.Second) {
		before = cpuMilliseconds()
	}
	const creates = 1000
	before := cpuMilliseconds()
	create(creates)
	return fmt.Sprintf("| %s | %s | %.0f MB | %.1f ms |", filepath.Base(dir), diag.Number(nodes), number("status", `VmHWM:\s+(\d+)`)/1024, (cpuMilliseconds()-before)/creates)
}
