//go:build e2e

package e2e

import (
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/cert"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

// convertTimers is the webhook between the versions in testdata/timer.
func convertTimers(w http.ResponseWriter, r *http.Request) {
	var review apiextensionsv1.ConversionReview
	err := json.NewDecoder(r.Body).Decode(&review)
	review.Response = &apiextensionsv1.ConversionResponse{UID: review.Request.UID, Result: metav1.Status{Status: metav1.StatusSuccess}}
	for _, raw := range review.Request.Objects {
		var timer unstructured.Unstructured
		err = errors.Join(err, timer.UnmarshalJSON(raw.Raw))
		timer.SetAPIVersion(review.Request.DesiredAPIVersion)
		if spec, ok := timer.Object["spec"].(map[string]any); ok && spec["seconds"] != nil {
			timer.Object["spec"] = map[string]any{"period": fmt.Sprint(spec["seconds"], "s")}
		} else if ok && spec["period"] != nil {
			period, _ := time.ParseDuration(spec["period"].(string))
			timer.Object["spec"] = map[string]any{"seconds": int64(period.Seconds())}
		}
		review.Response.ConvertedObjects = append(review.Response.ConvertedObjects, runtime.RawExtension{Object: &timer})
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review) // The server reports a broken answer.
}

// startWebhook serves convertTimers on loopback as the Service default/hook, and returns its port and its CA.
func (c *cluster) startWebhook(t *testing.T) (port string, ca []byte) {
	t.Helper()
	ca, key, err := cert.GenerateSelfSignedCertKey("hook.default.svc", nil, nil)
	must(t, err)
	pair, err := tls.X509KeyPair(ca, key)
	must(t, err)
	server := httptest.NewUnstartedServer(http.HandlerFunc(convertTimers))
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	t.Cleanup(server.Close)
	_, err = c.kubectl(t, nil, "create", "service", "externalname", "hook", "--external-name=localhost")
	must(t, err)
	return server.URL[strings.LastIndex(server.URL, ":")+1:], ca
}

// mend runs the commands in the hints of verify --installed, which must have just the given findings about versions.
func (c *cluster) mend(t *testing.T, bundle string, codes ...string) {
	t.Helper()
	findings, _ := findingsOf(t, nil, "verify", "--kubeconfig", c.kubeconfig, "--installed", bundle)
	var found []string
	for _, f := range findings {
		if f.Code == "crd-differs" {
			continue
		}
		found = append(found, f.Code)
		for line := range strings.Lines(f.Hint) {
			if strings.HasPrefix(line, "kubectl ") {
				_, err := run(t, nil, "env", "KUBECONFIG="+c.kubeconfig, "KUBECACHEDIR="+t.TempDir(), "sh", "-c", line)
				must(t, err)
			}
		}
	}
	slices.Sort(found)
	if !slices.Equal(slices.Compact(found), codes) {
		t.Fatalf("got %v, want the codes %v", findings, codes)
	}
}

// TestVersions follows docs/versions.md, from one version to two and back to one.
func TestVersions(t *testing.T) {
	c := startCluster(t)
	port, ca := c.startWebhook(t)
	dir := t.TempDir()
	bundle := filepath.Join(dir, "manifests", "full")
	generate := func(packages, more string, flags ...string) {
		t.Helper()
		config := filepath.Join(dir, "crdpatch.yaml")
		must(t, os.WriteFile(config, fmt.Appendf(nil, "packages: [%q]\n%s", absolute(t, "e2e/testdata/timer")+packages, more), 0o600))
		_, err := run(t, nil, "crdpatch", append([]string{"generate", "--strict", "--config", config}, flags...)...)
		must(t, err)
	}
	apply := func(version, name, spec string) {
		t.Helper()
		eventually(t, func() error {
			timer := fmt.Appendf(nil, "{apiVersion: example.com/%s, kind: Timer, metadata: {name: %s}, spec: %s}", version, name, spec)
			_, err := c.kubectl(t, append([]byte("---\n"), timer...), "apply", "--server-side", "-f", "-")
			return err
		})
	}
	expect := func(version, want string) {
		t.Helper()
		eventually(t, func() error {
			got, err := c.kubectl(t, nil, "get", "--raw", "/apis/example.com/"+version+"/timers")
			got = strings.Join(regexp.MustCompile(`"spec":\{[^}]*\}`).FindAllString(got, -1), " ")
			if got = strings.ReplaceAll(got, `"spec":`, ""); err == nil && got != want {
				err = fmt.Errorf("%s has %s, want %s", version, got, want)
			}
			return err
		})
	}
	const both = `{"period":"30s"} {"period":"60s"}`
	webhook := "conversion: {service: {name: hook, namespace: default, port: " + port + "}}\n"

	generate("/v1", "")
	c.install(t, "--server-side", "-k", bundle)
	apply("v1", "a", "{seconds: 30}")

	t.Log("adding a version")
	generate("/...", webhook+"patches: [{kind: Timer, version: v1, crd: {storage: true}}]")
	c.install(t, "--server-side", "-k", bundle)
	injection := fmt.Sprintf(`{"spec":{"conversion":{"webhook":{"clientConfig":{"caBundle":%q}}}}}`, base64.StdEncoding.EncodeToString(ca))
	_, err := c.kubectl(t, nil, "patch", "crd", "timers.example.com", "--type=merge", "--field-manager=injector", "-p", injection)
	must(t, err)
	apply("v2", "b", "{period: 60s}")
	expect("v1", `{"seconds":30} {"seconds":60}`)
	expect("v2", both)
	if out, err := run(t, nil, "crdpatch", "diff", "--kubeconfig", c.kubeconfig, bundle); err != nil || !strings.Contains(out, "no changes") {
		t.Errorf("diff with the cluster: %s %v", out, err)
	}

	t.Log("changing the storage version, and no longer serving the old one")
	generate("/...", webhook+"patches: [{kind: Timer, version: v2, crd: {storage: true}}, {kind: Timer, version: v1, crd: {served: false}}]")
	if _, err := run(t, nil, "crdpatch", "diff", "--kubeconfig", c.kubeconfig, bundle); !strings.Contains(fmt.Sprint(err), "storage-changed") {
		t.Errorf("diff with the cluster: %v", err)
	}
	c.install(t, "--server-side", "-k", bundle)
	eventually(t, func() error {
		if _, err := c.kubectl(t, nil, "get", "--raw", "/apis/example.com/v1/timers"); err == nil {
			return errors.New("v1 is still served")
		}
		return nil
	})
	expect("v2", both)
	c.mend(t, bundle, "version-still-stored")
	expect("v2", both)

	t.Log("retiring it")
	generate("/v2", "", "--prune")
	c.mend(t, bundle, "ca-bundle-left", "version-in-managed-fields")
	c.install(t, "--server-side", "-k", bundle)
	c.mend(t, bundle)
	apply("v2", "a", "{period: 30s}")
	expect("v2", both)
}

// TestManagedFieldsAfterTheUpgrade mends an object whose version is already gone.
func TestManagedFieldsAfterTheUpgrade(t *testing.T) {
	c := startCluster(t)
	file := filepath.Join(t.TempDir(), "crd.yaml")
	crd := "---\n" + petWithSpec("{type: string}")
	const old = "versions: [{name: v0, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string}}}}}, "
	apply := func(version string) error {
		_, err := c.kubectl(t, []byte("---\n{apiVersion: example.com/"+version+", kind: Pet, metadata: {name: a}, spec: x}"),
			"apply", "--server-side", "--field-manager="+version, "-f", "-")
		return err
	}
	must(t, os.WriteFile(file, []byte(strings.Replace(crd, "versions: [", old, 1)), 0o600))
	c.install(t, "--server-side", "-f", file)
	eventually(t, func() error { return apply("v0") })
	must(t, os.WriteFile(file, []byte(crd), 0o600))
	c.install(t, "--server-side", "-f", file)
	eventually(t, func() error {
		if _, err := c.kubectl(t, nil, "get", "--raw", "/apis/example.com/v0/pets"); err == nil {
			return errors.New("v0 is still served")
		}
		return nil
	})
	c.mend(t, file, "version-in-managed-fields")
	c.mend(t, file)
	must(t, apply("v1"))
}

func TestWebhookFollowsTheRelease(t *testing.T) {
	dir := t.TempDir()
	const text = "as {{ .Values.x }} and {{{y}}}"
	must(t, os.CopyFS(dir, fstest.MapFS{
		"own/Chart.yaml": {Data: []byte("{apiVersion: v2, name: own, version: 1.0.0}")},
		"config.yaml": {Data: []byte(`
chart: {}
bundles: {own: {helm: {if: .Values.crds}}}
conversion: {service: {name: hook, namespace: system}, certificate: system/serving, kinds: [Pet]}`)},
	}))
	crd := "---\n" + petWithSpec(`{type: string, description: "`+text+`"}`)
	_, err := run(t, []byte(crd), "crdpatch", "patch", "-", "--config", filepath.Join(dir, "config.yaml"), "--out", filepath.Join(dir, "out"))
	must(t, errors.Join(err, os.Rename(filepath.Join(dir, "out", "own"), filepath.Join(dir, "own", "templates"))))
	for _, test := range []struct{ chart, set, want string }{
		{"out/chart", "kinds.Pet=true", "123 123/serving " + text},
		{"out/chart", "conversion.namespace=hooks", "hooks hooks/serving " + text},
		{"out/chart", "conversion.certificate=a/b", "123 a/b " + text},
		{"own", "crds=true", "123 123/serving " + text},
		{"own", "crds=false", ""},
	} {
		out, err := run(t, nil, "helm", "template", "x", filepath.Join(dir, test.chart), "-n", "123", "--set", test.set)
		must(t, err)
		got := ""
		documents, findings := yamldoc.Parse("helm", []byte(out))
		for _, d := range documents {
			got += d.Text("spec", "conversion", "webhook", "clientConfig", "service", "namespace") + " " +
				d.Text("metadata", "annotations", "cert-manager.io/inject-ca-from") + " " +
				d.Items("spec", "versions")[0].Text("schema", "openAPIV3Schema", "properties", "spec", "description")
		}
		if got != test.want || len(findings) > 0 {
			t.Errorf("%s with %s: got %q, want %q; %v", test.chart, test.set, got, test.want, findings)
		}
	}
}
