package embedded

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const crdsPath = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

func startServer(t *testing.T) *Server {
	t.Helper()
	server, err := Start(t.Context(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Stop(); err != nil {
			t.Error(err)
		}
	})
	return server
}

func clientFor(t *testing.T, config *rest.Config) *rest.RESTClient {
	t.Helper()
	client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(config))
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestServesOnlyItsOwnToken(t *testing.T) {
	config, other := startServer(t).Config(), startServer(t).Config()
	if !strings.HasPrefix(config.Host, "http://127.0.0.1:") {
		t.Errorf("listens on %s", config.Host)
	}
	for token, want := range map[string]int{
		config.BearerToken: http.StatusOK, other.BearerToken: http.StatusUnauthorized, "": http.StatusUnauthorized,
	} {
		for _, path := range []string{crdsPath, "/version"} {
			config.BearerToken = token
			var status int
			if clientFor(t, config).Get().AbsPath(path).Do(t.Context()).StatusCode(&status); status != want {
				t.Errorf("%s with the token %q: got %d, want %d", path, token, status, want)
			}
		}
	}
}

func TestCallsNoWebhook(t *testing.T) {
	webhook := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the webhook was called") }))
	defer webhook.Close()
	client := clientFor(t, startServer(t).Config())
	post := func(path, body string) error {
		return client.Post().AbsPath(path).SetHeader("Content-Type", "application/yaml").Body([]byte(body)).Do(t.Context()).Error()
	}
	err := post(crdsPath, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Pet, plural: pets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "`+webhook.URL+`"}}}`)
	if err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		if err = post("/apis/example.com/v2/pets", "{apiVersion: example.com/v2, kind: Pet, metadata: {name: rex}}"); !apierrors.IsNotFound(err) {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	// The server hides the cause, and would blame the webhook's certificate if it had dialled.
	if !apierrors.IsInternalError(err) || strings.Contains(fmt.Sprint(err), "certificate") {
		t.Errorf("got %v", err)
	}
}

func TestLeavesNothing(t *testing.T) {
	temp := t.TempDir()
	for _, name := range []string{"TMPDIR", "TMP"} {
		t.Setenv(name, temp)
	}
	server := startServer(t)
	if during, _ := os.ReadDir(temp); len(during) != 1 {
		t.Errorf("while it runs: %v", during)
	}
	if err := server.Stop(); err != nil {
		t.Error(err)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Start(cancelled, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled start gives %v", err)
	}
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}
