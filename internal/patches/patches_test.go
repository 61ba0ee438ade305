package patches_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/internal/source/gotypes"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

var loadShop = sync.OnceValues(func() (*gotypes.API, error) {
	api, findings, err := gotypes.Load(context.Background(), gotypes.Options{Packages: []string{"./testdata/shop/..."}, Patches: []patches.Patch{{As: "metav1.Duration"}}})
	if err == nil && len(findings) > 0 {
		err = fmt.Errorf("%v", findings)
	}
	return api, err
})

func process(t *testing.T, patch patches.Patch) (*schema.Unrolled, diag.List) {
	t.Helper()
	api, err := loadShop()
	if err != nil {
		t.Fatal(err)
	}
	patch.StandIn = api.Patches[0].StandIn
	var findings diag.List
	report := func(f diag.Finding) { findings = append(findings, f) }
	set := patches.Set{Configured: []patches.Patch{patch}}
	crds := set.Apply(set.Reshape(api.CRDs, report), report)
	return schema.Unroll(crds)[0], findings
}

func parsePatch(t *testing.T, text string) (patch patches.Patch) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &patch); err != nil {
		t.Fatal(err)
	}
	return patch
}

func TestPatches(t *testing.T) {
	const (
		gone = "gone"
		open = `{"type":"object","x-kubernetes-preserve-unknown-fields":true}`
	)
	// Each want is a version, a path, and what the node's keywords are or, after a ~, contain.
	for patch, wants := range map[string][][3]string{
		"{field: ShopSpec.Front, optional: [name]}": {
			{"v1", "spec.front", `{"type":"object"}`}, {"v2", "spec.front", `{"type":"object"}`}, {"v1", "spec.back", `~"required":["name"]`},
		},
		"{type: corev1.Container, optional: [name], version: v2}": {
			{"v1", "spec.front", `~"required":["name"]`}, {"v2", "spec.back", `{"type":"object"}`}, {"v2", "spec.helper", `{"type":"object"}`},
		},
		"{field: core/v1.Container.Image, set: {maxLength: 9}}": {{"v1", "spec.front.image", `~"maxLength":9`}, {"v2", "spec.helper.image", `~"maxLength":9`}},
		"{field: Helper.Image, remove: true}":                   {{"v2", "spec.helper.image", gone}, {"v2", "spec.front.image", `{"type":"string"}`}},
		"{type: Probe, remove: true}":                           {{"v1", "spec.front.livenessProbe", gone}},
		"{path: 'spec.aisles[*].name', set: {minLength: null, pattern: x}}": {
			{"v1", "spec.aisles[*].name", `{"type":"string","pattern":"x"}`}, {"v1", "spec.aisles[*].aisles[*].name", `{"type":"string","minLength":1}`},
		},
		"{path: spec.aisles, required: [aisles]}":     {{"v1", "spec.aisles[*]", `~"required":["aisles","name"]`}},
		"{path: spec.back, open: true, kind: Shop}":   {{"v1", "spec.back", open}, {"v1", "spec.back.name", gone}},
		"{field: ShopSpec.Back, as: metav1.Duration}": {{"v1", "spec.back", `~"type":"string","pattern"`}},
		"{kind: Shop, dropRules: true}":               {{"v1", "spec.aisles[*].aisles[*]", `{"type":"object","required":["name"]}`}},
		"{type: Aisle, relax: true, dropRules: true}": {{"v1", "spec.aisles[*]", `{"type":"object"}`}, {"v1", "spec.aisles[*].name", `{"type":"string"}`}},
		"{path: spec, relax: true}": {
			{"v1", "spec.front.ports", `{"type":"array"}`}, {"v1", "spec.front.ports[*].hostPort", `~"maximum":2147483647`},
		},
		"{field: ShopSpec.Front, type: Probe, open: true}":          {{"v1", "spec.front.livenessProbe", open}, {"v1", "spec.back.livenessProbe", `{"type":"object"}`}},
		"{path: spec.front, addRules: [{rule: 'true'}]}":            {{"v1", "spec.front", `~"rule":"true"`}},
		"{field: ShopSpec.Front, keepFields: [image]}":              {{"v1", "spec.front", `{"type":"object"}`}, {"v1", "spec.front.name", gone}, {"v1", "spec.front.image", `~string`}},
		"{path: spec.aisles, addFields: {size: {type: integer}}}":   {{"v1", "spec.aisles[*].size", `{"type":"integer"}`}},
		"{field: 'core/v1.Container.Args[*]', set: {maxLength: 9}}": {{"v1", "spec.front.args[*]", `~"maxLength":9`}},
		"{type: Aisle, depth: 1}":                                   {{"v1", "spec.aisles[*].aisles[*].aisles[*]", open}},
		"{path: spec, depth: 3}":                                    {{"v1", "spec.aisles[*].aisles[*].aisles[*].aisles[*].name", `~string`}},
	} {
		crd, findings := process(t, parsePatch(t, patch))
		if len(findings) > 0 {
			t.Errorf("%s: %v", patch, findings)
		}
		for _, want := range wants {
			path, _ := schema.ParsePath(want[1])
			got := gone
			if n := crd.Roots[crd.Version(want[0])].At(path); n != nil {
				got = string(n.JSON())
			}
			if part, isPart := strings.CutPrefix(want[2], "~"); got != want[2] && (!isPart || !strings.Contains(got, part)) {
				t.Errorf("%s: %s %s is %s, want %s", patch, want[0], want[1], got, want[2])
			}
		}
	}
}

func TestBadPatches(t *testing.T) {
	for patch, want := range map[string]string{
		"{field: ShopSpec.Frnt, open: true}":          "near matches: ShopSpec.Front",
		"{type: Aisel, open: true}":                   "near matches: Aisle",
		"{type: Volume, open: true}":                  "is ambiguous",
		"{path: spec.aisles.name, open: true}":        "near matches: spec.aisles[*].name",
		"{path: spec.bak, open: true}":                "near matches: spec.back",
		"{kind: Shp, relax: true}":                    "near matches: Shop",
		"{version: v3, relax: true}":                  "near matches: v1, v2",
		"{path: spec, field: A.B, open: true}":        "only one of",
		"{path: spec}":                                "does nothing",
		"{open: true}":                                "selects nothing",
		"{path: spec.front, optional: [nmae]}":        `did you mean "name"`,
		"{path: spec.front, set: {maxLenght: 1}}":     `did you mean "maxLength"`,
		"{path: spec.front, set: {maxLength: x}}":     "cannot unmarshal",
		"{kind: Shop, remove: true}":                  "remove needs a field",
		"{path: spec.front, priority: urgent}":        "low, normal or high",
		"{path: spec.front, mergeKey: name}":          "needs a list",
		"{path: 'spec.aisles[0]', open: true}":        "cannot read the path",
		"{path: spec.aisles, depth: 1000000}":         "from 0 to",
		"{path: 'spec.aisles[*]', remove: true}":      "remove needs a field",
		"{field: Front, open: true, reason: Because}": "Type.Field",
	} {
		if _, findings := process(t, parsePatch(t, patch)); len(findings) != 1 || findings[0].Code != patches.BadPatch || !strings.Contains(findings[0].Message, want) {
			t.Errorf("%s: got %v, want %q", patch, findings, want)
		}
	}
}

func FuzzSelectors(f *testing.F) {
	f.Add("ShopSpec.Front", "", "", 1)
	f.Add("", "v1.Aisle", "", 2)
	f.Add("", "", `spec["aisles"][*]`, 4)
	f.Add(".", "", "", 8)
	f.Fuzz(func(t *testing.T, field, goType, path string, bits int) {
		crd, findings := process(t, patches.Patch{
			Field: field, Type: goType, Path: path,
			Open: bits&1 > 0, Relax: bits&2 > 0, Remove: bits&4 > 0, DropRules: bits&8 > 0,
		})
		if len(findings) > 1 || slices.Contains(crd.Roots, nil) {
			t.Errorf("a patch gives one finding at most, and leaves the schemas: %v", findings)
		}
	})
}
