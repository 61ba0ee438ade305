package render

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnotherObjectOnTheLastLineIsProtected(t *testing.T) {
	for _, end := range []string{"", "\n", "\r\n"} {
		path := filepath.Join(t.TempDir(), "crds.yaml")
		text := "kind: CustomResourceDefinition\n---\napiVersion: v1\nkind: Secret" + end
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := protectOtherDocuments(path); err == nil || !strings.Contains(err.Error(), "holds a Secret") {
			t.Errorf("with the ending %q: got %v, want an error that names the Secret", end, err)
		}
	}
}
