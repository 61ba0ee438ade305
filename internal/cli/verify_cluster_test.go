package cli

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/crdpatch/crdpatch/internal/verify/embedded"
)

func TestVerifyContactsOnlyTheNamedCluster(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	server, err := embedded.Start(t.Context(), embedded.Options{})
	check(err)
	defer func() { check(server.Stop()) }()
	target, err := url.Parse(server.Config().Host)
	check(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(server.Config())
	check(err)
	decoy := serve(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("an unnamed cluster got %s %s", r.Method, r.URL)
	})

	kubeconfig := func(servers ...string) string {
		var clusters, contexts string
		for i := 0; i < len(servers); i += 2 {
			clusters += fmt.Sprintf("- {name: %s, cluster: {server: %q}}\n", servers[i], servers[i+1])
			contexts += fmt.Sprintf("- {name: %s, context: {cluster: %[1]s}}\n", servers[i])
		}
		return fmt.Sprintf("current-context: %s\nclusters:\n%scontexts:\n%s", servers[0], clusters, contexts)
	}
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pets.example.com},
  spec: {group: example.com, scope: Cluster, names: {kind: Pet, plural: pets},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
	dir := t.TempDir()
	for name, content := range map[string]string{
		"manifests/full/pet.yaml":    crd,
		"manifests/minimal/pet.yaml": crd,
		"empty":                      "",
		".kube/config":               kubeconfig("decoy", decoy),
		"named": kubeconfig("real", serve(proxy.ServeHTTP), "decoy", decoy,
			"silent", serve(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }),
			"rude", serve(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "\x1b[2Jgo away", http.StatusForbidden) })),
	} {
		check(os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}

	for _, test := range []struct {
		args   string
		status int
		output string
	}{
		{"manifests/full", exitOK, `^manifests/full: ok for kubectl`},
		{"--kubeconfig named", exitOK, `^(manifests.\w+: ok in a dry run on http://127.0.0.1:\d+: 1 CRD\n){2}$`},
		{"--kubeconfig named --installed manifests/full", exitFindings, `lacks pets.example.com \[crd-missing\]`},
		{"--kubeconfig named --installed", exitUsage, `name it, such as manifests.full`},
		{"--kubeconfig named --context silent --timeout 100ms", exitFailure, `^error: .* 100ms .*\[cluster-timeout\]\n.*\n(.*: not fully checked\n){2}$`},
		{"--kubeconfig named --context rude", exitFailure, `\\x1b\[2Jgo away \[cluster-denied\]`},
		{"--kubeconfig named --context rude --output json", exitFailure, `"code": "cluster-denied"`},
		{"--kubeconfig empty", exitUsage, `has no context`},
		{"--installed", exitUsage, `needs --kubeconfig`},
	} {
		cmd := exec.CommandContext(t.Context(), "crdpatch", strings.Fields("verify "+test.args)...)
		host, port, _ := strings.Cut(strings.TrimPrefix(decoy, "http://"), ":")
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "HOME="+dir, "KUBECONFIG="+filepath.Join(dir, ".kube", "config"),
			"KUBERNETES_MASTER="+decoy, "KUBERNETES_SERVICE_HOST="+host, "KUBERNETES_SERVICE_PORT="+port)
		output, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != test.status || !regexp.MustCompile(test.output).Match(output) {
			t.Errorf("%s: got %v and\n%s\nwant status %d and %s", test.args, err, output, test.status, test.output)
		}
	}
}
