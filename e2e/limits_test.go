//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// TestVerifyKnowsTheSizeLimits gives the same CRDs to verify and to kubectl, on both sides of each limit.
func TestVerifyKnowsTheSizeLimits(t *testing.T) {
	c := startCluster(t)
	for i, test := range []struct {
		padding          int
		clientSide, fits bool
	}{
		{261_737, true, true},
		{261_738, true, false},
		{1_570_000, false, true},
		{1_572_000, false, false},
	} {
		crd := fmt.Appendf(nil, `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
			"metadata": {"name": "pets.g%d.example.com"},
			"spec": {"group": "g%[1]d.example.com", "scope": "Cluster", "names": {"kind": "Pet", "plural": "pets"}, "versions": [
			{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object", "description": "<é>%s"}}}]}}`,
			i, strings.Repeat("x", test.padding))
		_, ours := run(t, crd, "crdpatch", "verify", "-", fmt.Sprint("--client-side=", test.clientSide))
		_, theirs := c.kubectl(t, crd, "apply", "-f", "-", fmt.Sprint("--server-side=", !test.clientSide))
		if (ours == nil) != test.fits || (theirs == nil) != test.fits {
			t.Errorf("%+v:\nverify: %v\nkubectl: %v", test, ours, theirs)
		}
	}
}
