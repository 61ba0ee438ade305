//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// findingsOf runs a command of crdpatch, and returns its findings and its exit status.
func findingsOf(t *testing.T, stdin []byte, args ...string) (diag.List, int) {
	t.Helper()
	cmd := command(t, "crdpatch", append(args, "--output=json")...)
	cmd.Stdin = strings.NewReader(string(stdin))
	output, err := cmd.Output()
	var report struct{ Findings diag.List }
	if json.Unmarshal(output, &report) != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return report.Findings, cmd.ProcessState.ExitCode()
}

// expectVerify runs verify on a cluster, and compares its exit status and the codes of its findings.
func expectVerify(t *testing.T, kubeconfig string, stdin []byte, args string, status int, codes ...string) diag.List {
	t.Helper()
	findings, gotStatus := findingsOf(t, stdin, append([]string{"verify", "--kubeconfig", kubeconfig}, strings.Fields(args)...)...)
	var got []string
	for _, f := range findings {
		got = append(got, f.Code)
	}
	slices.Sort(got)
	if gotStatus != status || !slices.Equal(got, codes) {
		t.Errorf("verify %s: got status %d and %v, want %d and %v", args, gotStatus, findings, status, codes)
	}
	return findings
}

// editedKubeconfig returns the path of a changed copy of the cluster's kubeconfig.
func (c *cluster) editedKubeconfig(t *testing.T, edit func(*api.Cluster, *api.AuthInfo)) string {
	t.Helper()
	config, err := clientcmd.LoadFromFile(c.kubeconfig)
	must(t, err)
	current := config.Contexts[config.CurrentContext]
	edit(config.Clusters[current.Cluster], config.AuthInfos[current.AuthInfo])
	file := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, clientcmd.WriteToFile(*config, file))
	return file
}

// watchedKubeconfig leads to the cluster through a proxy that fails the test on any write, and counts the dry runs.
func (c *cluster) watchedKubeconfig(t *testing.T, dryRuns *atomic.Int32) string {
	t.Helper()
	target, err := url.Parse(c.restConfig(t).Host)
	must(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport, err = rest.TransportFor(c.restConfig(t))
	must(t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if query := r.URL.Query(); query.Get("dryRun") == metav1.DryRunAll && query.Get("fieldValidation") == metav1.FieldValidationStrict {
			dryRuns.Add(1)
		} else if r.Method != http.MethodGet {
			t.Errorf("verify sent %s %s", r.Method, r.URL)
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return c.editedKubeconfig(t, func(cluster *api.Cluster, _ *api.AuthInfo) { *cluster = api.Cluster{Server: proxy.URL} })
}

// crdVersions returns the resourceVersion of each CRD.
func (c *cluster) crdVersions(t *testing.T) map[string]string {
	t.Helper()
	crds := schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	list, err := metadata.NewForConfigOrDie(c.restConfig(t)).Resource(crds).List(t.Context(), metav1.ListOptions{})
	must(t, err)
	versions := map[string]string{}
	for _, crd := range list.Items {
		versions[crd.Name] = crd.ResourceVersion
	}
	return versions
}

// petCRD returns the CRD of a kind Pet in a group, with a description of so many bytes and the given properties.
func petCRD(group string, padding int, properties string) []byte {
	return fmt.Appendf(nil, `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "pets.%s"},
		"spec": {"group": %[1]q, "scope": "Namespaced", "names": {"kind": "Pet", "plural": "pets"}, "versions": [{"name": "v1", "served": true,
		"storage": true, "schema": {"openAPIV3Schema": {"type": "object", "description": %q, "properties": {%s}}}}]}}`,
		group, strings.Repeat("x", padding), properties)
}

func TestVerifyOurBundlesOnACluster(t *testing.T) {
	c := startCluster(t)
	var dryRuns atomic.Int32
	watched := c.watchedKubeconfig(t, &dryRuns)
	c.install(t, "-k", "manifests/minimal")
	testExamples(t, c)
	_, err := c.kubectl(t, nil, "delete", "crd", "clusterworkflowtemplates.argoproj.io")
	must(t, err)
	before := c.crdVersions(t)

	// The move from a client-side apply has no conflicts for kubectl's own field manager.
	expectVerify(t, watched, nil, "--timeout=2m manifests/full", 0)
	if want := len(before) + 1; int(dryRuns.Load()) != want {
		t.Errorf("got %d dry runs, want %d", dryRuns.Load(), want)
	}
	if findings := expectVerify(t, watched, nil, "--installed manifests/minimal", 1, "crd-missing"); !strings.Contains(fmt.Sprint(findings), "clusterworkflowtemplates") {
		t.Errorf("got %v, which does not name the CRD", findings)
	}
	// Only the large CRDs differ between the bundles, and every example fits both.
	expectVerify(t, watched, nil, "--installed manifests/full", 1, "crd-differs", "crd-differs", "crd-differs", "crd-missing")
	if diff := cmp.Diff(before, c.crdVersions(t)); diff != "" {
		t.Errorf("verify changed CRDs:\n%s", diff)
	}
}

func TestVerifyOnACluster(t *testing.T) {
	c := startCluster(t)
	const legs = `"legs": {"type": "integer"}`
	apply := func(crd []byte, args ...string) error {
		_, err := c.kubectl(t, crd, append([]string{"apply", "-f", "-"}, args...)...)
		return err
	}
	// agree gives the verdict of verify, and then that of a real apply.
	agree := func(t *testing.T, crd []byte, flags string, status int, codes ...string) {
		t.Helper()
		expectVerify(t, c.kubeconfig, crd, flags+" -", status, codes...)
		if err := apply(crd, strings.Fields("--server-side "+flags)...); (err == nil) != (status == 0) {
			t.Errorf("kubectl apply --server-side %s: got %v, where verify should exit with %d", flags, err, status)
		}
	}

	t.Run("refusal", func(t *testing.T) {
		agree(t, petCRD("a.example.com", 1, `"legs": {"type": "integer", "maximun": 4}`), "", 1, "crd-refused")
	})
	t.Run("conflict", func(t *testing.T) {
		must(t, apply(petCRD("b.example.com", 1, legs), "--server-side", "--field-manager=gitops"))
		agree(t, petCRD("b.example.com", 2, legs), "", 1, "field-conflict")
		agree(t, petCRD("b.example.com", 3, legs), "--field-manager=gitops", 0)
		agree(t, petCRD("b.example.com", 4, legs), "--force-conflicts", 0)
	})
	t.Run("size", func(t *testing.T) {
		agree(t, petCRD("c.example.com", 1_572_000, legs), "", 1, "too-large")
		agree(t, petCRD("c.example.com", 1_570_500, legs), "", 0)

		// In between, the server makes room for the status by forgetting who manages the fields.
		cramped := petCRD("cramped.example.com", 1_571_500, legs)
		expectVerify(t, c.kubeconfig, cramped, "-", 1, "too-large")
		must(t, apply(cramped, "--server-side"))
		_, err := c.kubectl(t, nil, "wait", "crd", "pets.c.example.com", "pets.cramped.example.com", "--for=condition=Established")
		must(t, err)
		for name, want := range map[string]bool{"pets.c.example.com": true, "pets.cramped.example.com": false} {
			managers, err := c.kubectl(t, nil, "get", "crd", name, "-o=jsonpath={.metadata.managedFields[*].manager}")
			if err != nil || strings.Contains(managers, "kubectl") != want {
				t.Errorf("%s: got the managers %q, %v", name, managers, err)
			}
		}
	})
	t.Run("stale annotation", func(t *testing.T) {
		must(t, apply(petCRD("d.example.com", 250_000, legs)))
		must(t, apply(petCRD("roomy.example.com", 250_000, legs)))
		agree(t, petCRD("roomy.example.com", 1_300_000, legs), "--field-manager=gitops --force-conflicts", 0)
		agree(t, petCRD("d.example.com", 1_400_000, legs), "--field-manager=gitops --force-conflicts", 1, "stale-annotation")
		agree(t, petCRD("d.example.com", 1_400_000, legs), "--force-conflicts", 0, "stale-annotation")
	})
	t.Run("rights", func(t *testing.T) {
		crd := petCRD("e.example.com", 1, legs)
		must(t, apply(crd))
		expectVerify(t, c.editedKubeconfig(t, func(_ *api.Cluster, user *api.AuthInfo) { user.Token = "wrong" }), crd, "-", 3, "cluster-unauthorized")
		reader := c.editedKubeconfig(t, func(_ *api.Cluster, user *api.AuthInfo) { user.Impersonate = "reader" })
		grant := func(verb, resource string) {
			_, err := c.kubectl(t, fmt.Appendf(nil, `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": %[1]q},
				"rules": [{"apiGroups": ["*"], "verbs": [%[1]q], "resources": [%q]}]}`, verb, resource), "create", "-f", "-")
			must(t, err)
			_, err = c.kubectl(t, nil, "create", "clusterrolebinding", verb, "--clusterrole", verb, "--user=reader")
			must(t, err)
			eventually(t, func() error {
				_, err := c.kubectl(t, nil, "auth", "can-i", verb, resource, "--all-namespaces", "--as=reader")
				return err
			})
		}
		grant("get", "customresourcedefinitions")
		expectVerify(t, reader, crd, "--installed -", 3, "cluster-denied")
		grant("list", "pets")
		expectVerify(t, reader, crd, "--installed -", 0)
		expectVerify(t, reader, crd, "-", 3, "cluster-denied")
	})
	t.Run("not established", func(t *testing.T) {
		must(t, apply(petCRD("f.example.com", 1, legs)))
		clash := []byte(strings.ReplaceAll(string(petCRD("f.example.com", 1, legs)), "pets", "cats"))
		must(t, apply(clash))
		expectVerify(t, c.kubeconfig, clash, "--installed -", 1, "crd-not-established")
	})
	t.Run("stored objects", func(t *testing.T) {
		installed := petCRD("g.example.com", 1, legs+`, "password": {"type": "string"}, "wings": {"type": "integer"}`)
		must(t, apply(installed))
		var pets []byte
		for i, fields := range append(slices.Repeat([]string{`"legs": 4`}, 250), `"wings": 2`, `"password": "hunter2"`) {
			pets = fmt.Appendf(pets, `{"apiVersion": "g.example.com/v1", "kind": "Pet", "metadata": {"name": "pet-%03d"}, %s}`, i, fields)
		}
		eventually(t, func() error {
			_, err := c.kubectl(t, nil, "get", "pets.g.example.com")
			return err
		})
		must(t, apply(pets, "--server-side"))
		expectVerify(t, c.kubeconfig, installed, "--installed -", 0)

		next := petCRD("g.example.com", 1, legs+`, "password": {"type": "string", "minLength": 12}`)
		printed := fmt.Sprint(expectVerify(t, c.kubeconfig, next, "--installed -", 1, "crd-differs", "object-field-lost", "object-refused"))
		if !strings.Contains(printed, "default/pet-250 would lose wings") || !strings.Contains(printed, "default/pet-251 would be refused") || strings.Contains(printed, "hunter2") {
			t.Errorf("got %s, want both pets and no password", printed)
		}
	})
}
