package verify

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/crdpatch/crdpatch/internal/verify/embedded"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func clusterAt(t *testing.T, config *rest.Config) *Cluster {
	t.Helper()
	cluster, err := NewCluster(config)
	must(t, err)
	return cluster
}

// serverWithPets returns a server that serves pets, and a client that may write to it.
func serverWithPets(t *testing.T) (*embedded.Server, *client) {
	t.Helper()
	server := startServer(t)
	findings, err := Install(t.Context(), server, Bundle{CRDs: parse(t, pets)})
	checkFindings(t, pets, findings, err)
	admin, err := newClient(server.Config())
	must(t, err)
	return server, admin
}

// behind returns the way to server through a proxy, which passes on each request that intercept has not answered.
func behind(t *testing.T, server *embedded.Server, intercept func(http.ResponseWriter, *http.Request) bool) *rest.Config {
	t.Helper()
	config := server.Config()
	target, err := url.Parse(config.Host)
	must(t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	config.Host = serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !intercept(w, r) {
			forward.ServeHTTP(w, r)
		}
	})
	return config
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func answer(w http.ResponseWriter, code int, reason metav1.StatusReason, token string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "metadata": {"continue": %q}, "status": "Failure", "code": %d, "reason": %q, "message": "not today"}`,
		token, code, reason)
}

func TestDryRunWritesNothing(t *testing.T) {
	server, admin := serverWithPets(t)
	before, err := admin.crds.List(t.Context(), metav1.ListOptions{})
	must(t, err)
	cluster := clusterAt(t, server.Config())
	text := petsWith("A pet.", "Changed.") + "---\n" + petsWith("pets", "cats", "Pet", "Cat") +
		"---\n" + petsWith("name: pets.example.com", "name: dogs.example.com # want crd-refused") +
		"---\n" + petsWith("name: pets.example.com", "name: ../x # want crd-refused")
	findings, err := cluster.DryRun(t.Context(), parse(t, text), ApplyOptions{ForceConflicts: true})
	checkFindings(t, text, findings, err)

	if err := cluster.client.crds.Delete(t.Context(), "pets.example.com", metav1.DeleteOptions{}); !strings.Contains(fmt.Sprint(err), "no dry run") {
		t.Errorf("a write through the cluster's client: got %v", err)
	}
	after, err := admin.crds.List(t.Context(), metav1.ListOptions{})
	must(t, err)
	if after.ResourceVersion != before.ResourceVersion {
		t.Errorf("etcd went from revision %s to %s", before.ResourceVersion, after.ResourceVersion)
	}
}

func TestFieldConflicts(t *testing.T) {
	server, _ := serverWithPets(t)
	cluster := clusterAt(t, server.Config())
	for name, test := range map[string]struct {
		text string
		opts ApplyOptions
	}{
		"same values": {pets, ApplyOptions{}},
		"conflict":    {petsWith("A pet.", "New.", "versions:", "versions: # want field-conflict"), ApplyOptions{}},
		"forced":      {petsWith("A pet.", "New."), ApplyOptions{ForceConflicts: true}},
		"fault behind it": {petsWith("scope: Namespaced", "scope: Cluster # want crd-refused # want field-conflict"),
			ApplyOptions{FieldManager: "other"}},
	} {
		t.Run(name, func(t *testing.T) {
			findings, err := cluster.DryRun(t.Context(), parse(t, test.text), test.opts)
			checkFindings(t, test.text, findings, err)
		})
	}
}

func TestDryRunKnowsWhatEtcdTakes(t *testing.T) {
	server, admin := serverWithPets(t)
	annotate := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, corev1.LastAppliedConfigAnnotation, strings.Repeat("x", 250_000))
	_, err := admin.crds.Patch(t.Context(), "pets.example.com", types.MergePatchType, annotate, metav1.PatchOptions{})
	must(t, err)
	_, version, _ := strings.Cut(petsOfSize(900_000), "versions:\n")
	twice := petsOfSize(900_000) + strings.NewReplacer("v1", "v2", "storage: true", "storage: false").Replace(version)

	for name, test := range map[string]struct {
		text, manager string
		errors        int
	}{
		"room for both":         {petsOfSize(1_300_000), "other", 0},
		"annotation stays":      {wanting(CodeStaleAnnotation, petsOfSize(1_400_000)), "other", 1},
		"kubectl removes it":    {wanting(CodeStaleAnnotation, petsOfSize(1_400_000)), "", 0},
		"too large by itself":   {wanting(CodeTooLarge, petsOfSize(1_600_000)), "other", 1},
		"new, and fits":         {strings.ReplaceAll(petsOfSize(1_570_000), "pets", "cats"), "other", 0},
		"schema is stored once": {twice, "other", 0},
	} {
		t.Run(name, func(t *testing.T) {
			findings, err := clusterAt(t, server.Config()).DryRun(t.Context(), parse(t, test.text), ApplyOptions{FieldManager: test.manager, ForceConflicts: true})
			checkFindings(t, test.text, findings, err)
			if got := findings.Count(diag.Error); got != test.errors {
				t.Errorf("got %d errors, want %d", got, test.errors)
			}
		})
	}
}

// deafPort returns the address of a port that this test holds, and on which nothing listens.
func deafPort(t *testing.T) string {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(serve(t, http.NotFound), "http://"))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	return "http://" + conn.LocalAddr().String()
}

func TestObstacles(t *testing.T) {
	wrongToken := startServer(t).Config()
	wrongToken.BearerToken = "wrong"
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	var redirected atomic.Bool
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { redirected.Store(true) })
	at := func(handler http.HandlerFunc) *rest.Config { return &rest.Config{Host: serve(t, handler)} }
	impatient := func(config *rest.Config) *rest.Config {
		config.Timeout = 200 * time.Millisecond
		return config
	}

	for name, test := range map[string]struct {
		config     *rest.Config
		code, text string
	}{
		"wrong token": {wrongToken, CodeUnauthorized, "401"},
		"forbidden": {at(func(w http.ResponseWriter, _ *http.Request) {
			answer(w, http.StatusForbidden, metav1.StatusReasonForbidden, "")
		}), CodeDenied, "not today"},
		"unavailable": {at(func(w http.ResponseWriter, _ *http.Request) {
			answer(w, http.StatusServiceUnavailable, metav1.StatusReasonServiceUnavailable, "")
		}), CodeUnreachable, "not today"},
		"closed port": {&rest.Config{Host: deafPort(t)}, CodeUnreachable, "refused"},
		"untrusted":   {&rest.Config{Host: untrusted.URL}, CodeUnreachable, "certificate"},
		"no API":      {at(http.NotFound), CodeUnreachable, "no Kubernetes API server"},
		"web page":    {at(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }), CodeUnreachable, "no Kubernetes API server"},
		"redirect":    {at(http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP), CodeUnreachable, "redirects"},
		"silent":      {impatient(at(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })), CodeTimeout, "200ms"},
		"stalls midway": {impatient(at(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "{")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		})), CodeTimeout, "200ms"},
		"slow credential plugin": {impatient(&rest.Config{Host: untrusted.URL, ExecProvider: &api.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", Command: "sleep", Args: []string{"2"}, InteractiveMode: api.NeverExecInteractiveMode,
		}}), CodeTimeout, "200ms"},
	} {
		t.Run(name, func(t *testing.T) {
			start := time.Now()
			findings, err := clusterAt(t, test.config).DryRun(t.Context(), parse(t, pets+"---\n"+pets), ApplyOptions{})
			if err != nil || len(findings) != 1 || findings[0].Code != test.code || !strings.Contains(findings[0].Message, test.text) || !Incomplete(findings) {
				t.Errorf("got %v, %v; want %s with %q", findings, err, test.code, test.text)
			}
			if took := time.Since(start); test.config.Timeout > 0 && took > 1900*time.Millisecond {
				t.Errorf("took %v", took)
			}
		})
	}
	if redirected.Load() {
		t.Error("a redirect was followed")
	}
}

func TestDenialSparesOtherCRDs(t *testing.T) {
	config := behind(t, startServer(t), func(w http.ResponseWriter, r *http.Request) bool {
		denied := strings.HasSuffix(r.URL.Path, "/pets.example.com")
		if denied {
			answer(w, http.StatusForbidden, metav1.StatusReasonForbidden, "")
		}
		return denied
	})
	text := wanting(CodeDenied, pets) + "---\n" + petsWith("name: pets.example.com", "name: dogs.example.com # want crd-refused")
	findings, err := clusterAt(t, config).DryRun(t.Context(), parse(t, text), ApplyOptions{})
	checkFindings(t, text, findings, err)
}
