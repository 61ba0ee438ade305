package yamldoc

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

const repeated = `# A comment.
a:
  properties:
    x:
      properties:
        y: |+
          kept

      z: [1, {k: 2}]
    properties:
      properties:
list:
- deeper:
    properties:
      x:
        properties:
          y: |+
            kept

        z: [1, {k: 2}]
      properties:
        properties:
  last: 1
---
properties:
  b: c`

func samePlaces(t *testing.T, got, want *Document, value any, path []any) {
	t.Helper()
	if got.Position(path...) != want.Position(path...) {
		t.Fatalf("%v is at %v, not at %v", path, want.Position(path...), got.Position(path...))
	}
	object, _ := value.(map[string]any)
	for key, item := range object {
		samePlaces(t, got, want, item, append(path, key))
	}
	list, _ := value.([]any)
	for i, item := range list {
		samePlaces(t, got, want, item, append(path, i))
	}
}

// readsAlike reports whether the text could be read in blocks.
func readsAlike(t *testing.T, text []byte) bool {
	t.Helper()
	got, inBlocks := newBlocks().parse("f", text)
	if !inBlocks {
		return false
	}
	want, findings := Parse("f", text)
	if len(got) != len(want) || len(findings) > 0 {
		t.Fatalf("%d documents in blocks; whole, %d and %v", len(got), len(want), findings)
	}
	for i := range got {
		if !reflect.DeepEqual(got[i].Value, want[i].Value) {
			t.Fatalf("in blocks %.500v\nwhole %.500v", got[i].Value, want[i].Value)
		}
		samePlaces(t, got[i], want[i], want[i].Value, nil)
	}
	return true
}

func TestBlocksAreUsed(t *testing.T) {
	crd, err := os.ReadFile("../../../manifests/minimal/argoproj.io_workflows.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range []string{repeated, strings.ReplaceAll(repeated, "\n", "\r\n"), string(crd)} {
		if !readsAlike(t, []byte(text)) {
			t.Errorf("text %d was not read in blocks", i)
		}
	}
}

func FuzzBlocksReadAlike(f *testing.F) {
	for _, text := range []string{
		repeated,
		"a: |\n  properties:\n    b: c\n",
		"a: &x 1\nproperties:\n  b: &x 2\nc: *x\n",
		"a: {\n properties:\n   b}\n",
		"a:\n  properties:\n    b: \"c\n  d\"\n",
		"a:\n  properties:\n    b: 1\n# c\n    d: 2\n",
		"a:\n  properties:\n  - b\n",
		"properties:\n  b: 1\n  b: 2\n",
		"kind: List\nitems:\n- a: 1\n  properties:\n    b: 1\n- c: 2\n",
		"properties:\n  a: 1\u2028b: 2\nc: 3\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if decoded, err := decode([]byte(text)); err == nil && string(decoded) == text {
			readsAlike(t, decoded)
		}
	})
}
