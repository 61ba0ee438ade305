package gotypes

import (
	"os/exec"
	"strings"
	"testing"
)

func TestToolVersionIsTheLinkedOne(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Version}}", "sigs.k8s.io/controller-tools").Output()
	if linked := strings.TrimSpace(string(out)); err != nil || linked != toolVersion {
		t.Errorf("toolVersion is %s, and go.mod has %s: %v", toolVersion, linked, err)
	}
}
