//go:build e2e

package e2e

import (
	"bytes"
	"crypto/rand"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
)

// cluster is a real kube-apiserver over a real etcd, both on loopback.
type cluster struct {
	dir string
	// kubeconfig is the path of a file that gives an administrator's rights.
	kubeconfig string
	// serverProcess is the id of the program that was started last.
	serverProcess int
}

// startCluster returns an empty cluster that lives until the test ends.
func startCluster(t testing.TB) *cluster {
	t.Helper()
	return startClusterOf(t, "kube-apiserver")
}

// startClusterOf takes the name of the server's program.
func startClusterOf(t testing.TB, server string) *cluster {
	t.Helper()
	c := &cluster{dir: t.TempDir()}
	c.kubeconfig = filepath.Join(c.dir, "kubeconfig")
	ports, token := freePorts(t, 3), rand.Text()
	etcdURL, peerURL, serverPort := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1], ports[2]

	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	must(t, err)
	for name, content := range map[string][]byte{"tls.crt": certificate, "tls.key": key, "tokens.csv": []byte(token + ",admin,1,system:masters\n")} {
		must(t, os.WriteFile(filepath.Join(c.dir, name), content, 0o600))
	}
	must(t, clientcmd.WriteToFile(api.Config{
		Clusters:       map[string]*api.Cluster{"e2e": {Server: "https://127.0.0.1:" + serverPort, CertificateAuthorityData: certificate}},
		AuthInfos:      map[string]*api.AuthInfo{"e2e": {Token: token}},
		Contexts:       map[string]*api.Context{"e2e": {Cluster: "e2e", AuthInfo: "e2e"}},
		CurrentContext: "e2e",
	}, c.kubeconfig))

	c.serve(t, "etcd", "--data-dir=etcd", "--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)
	c.serve(t, server, "--etcd-servers="+etcdURL, "--bind-address=127.0.0.1", "--secure-port="+serverPort,
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key",
		"--token-auth-file=tokens.csv", "--authorization-mode=RBAC", "--service-account-issuer=https://127.0.0.1",
		"--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key")

	client, err := discovery.NewDiscoveryClientForConfig(c.restConfig(t))
	must(t, err)
	eventually(t, func() error {
		return client.RESTClient().Get().AbsPath("/api/v1/namespaces/default").Do(t.Context()).Error()
	})
	return c
}

// serve starts a server in the cluster's folder. If the test fails, the end of its log is shown.
func (c *cluster) serve(t testing.TB, program string, args ...string) {
	t.Helper()
	var log bytes.Buffer
	cmd := command(t, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, &log, &log
	must(t, cmd.Start())
	c.serverProcess = cmd.Process.Pid
	t.Cleanup(func() {
		_ = cmd.Wait() // The end of the test has killed it.
		if t.Failed() {
			t.Logf("%s:\n%s", program, log.Bytes()[max(0, log.Len()-2000):])
		}
	})
}

func (c *cluster) restConfig(t testing.TB) *rest.Config {
	t.Helper()
	config, err := clientcmd.BuildConfigFromFlags("", c.kubeconfig)
	must(t, err)
	config.QPS = -1
	return config
}

// kubectl is run for kubectl on this cluster.
func (c *cluster) kubectl(t testing.TB, stdin []byte, args ...string) (string, error) {
	t.Helper()
	return run(t, stdin, "kubectl", append([]string{"--kubeconfig", c.kubeconfig, "--cache-dir", filepath.Join(c.dir, "cache")}, args...)...)
}

// install runs `kubectl apply` with args, and waits until every CRD is established.
func (c *cluster) install(t testing.TB, args ...string) {
	t.Helper()
	_, err := c.kubectl(t, nil, append([]string{"apply"}, args...)...)
	must(t, err)
	eventually(t, func() error {
		_, err := c.kubectl(t, nil, "wait", "crd", "--all", "--for=condition=Established")
		return err
	})
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(t testing.TB, count int) []string {
	t.Helper()
	var ports []string
	for range count {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// eventually repeats try until it succeeds, for up to two minutes.
func eventually(t testing.TB, try func() error) {
	t.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for err := try(); err != nil; err = try() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
