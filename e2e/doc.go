// Package e2e tests crdpatch and its bundles against a real kube-apiserver, etcd and kubectl.
//
// Run it with `make e2e`. The programs are taken from KUBEBUILDER_ASSETS or PATH, and hack/install-tools.sh installs
// them. A missing program fails the tests.
package e2e
