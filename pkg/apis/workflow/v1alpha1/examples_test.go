package v1alpha1

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/yaml"
)

func TestExamplesRoundTrip(t *testing.T) {
	paths, err := filepath.Glob("../../../../examples/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	decoder := serializer.NewCodecFactory(newScheme(t), serializer.EnableStrict).UniversalDeserializer()
	seen := map[string]bool{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		object, kind, err := decoder.Decode(source, nil, nil)
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		seen[kind.Kind] = true

		// Encoding a copy holds the generated deep copies to the same standard.
		want, got := parse(t, source), parse(t, encode(t, object.DeepCopyObject()))
		if diff := cmp.Diff(want, got, ignoreCoreZeroValues); diff != "" {
			t.Errorf("%s changed (-file +encoded):\n%s", path, diff)
		}
	}
	if diff := cmp.Diff(kinds, slices.Sorted(maps.Keys(seen))); diff != "" {
		t.Errorf("kinds with an example (-want +got):\n%s", diff)
	}
}

// The core types write a container's name and resources, and a claim's status, even when they are unset.
var ignoreCoreZeroValues = cmpopts.IgnoreMapEntries(func(key string, value any) bool {
	switch key {
	case "name":
		return value == ""
	case "resources", "status":
		return cmp.Equal(value, map[string]any{})
	}
	return false
})

func parse(t *testing.T, document []byte) any {
	t.Helper()
	var value any
	if err := yaml.Unmarshal(document, &value); err != nil {
		t.Fatal(err)
	}
	return value
}
