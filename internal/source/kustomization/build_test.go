package kustomization_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/crdpatch/crdpatch/internal/source/kustomization"
)

// A URL can also stand in a file that a kustomization only refers to.
func TestNothingIsFetchedUnlessAllowed(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n")
	}))
	defer server.Close()
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"direct/kustomization.yaml": {Data: []byte("resources: [" + server.URL + "/a.yaml]")},
		"hidden/kustomization.yaml": {Data: []byte("configMapGenerator: [{name: a}]\ntransformers: [patch.yaml]")},
		"hidden/patch.yaml":         {Data: []byte("apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: a}\npath: " + server.URL + "/a.yaml")},
	}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"direct", "hidden"} {
		requests.Store(0)
		_, err := kustomization.Build(t.Context(), filepath.Join(dir, name), kustomization.Options{})
		if !errors.Is(err, kustomization.ErrRemote) || requests.Load() > 0 {
			t.Errorf("%s: %d requests, and %v", name, requests.Load(), err)
		}
		_, err = kustomization.Build(t.Context(), filepath.Join(dir, name), kustomization.Options{Remote: true})
		if err != nil || requests.Load() == 0 {
			t.Errorf("%s, when allowed: %d requests, and %v", name, requests.Load(), err)
		}
	}
}
