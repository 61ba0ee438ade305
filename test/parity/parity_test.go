package parity

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// apis are loaded as their maintainers load them: from the folder of their own module.
var apis = map[string]struct {
	module   string
	packages []string
}{
	"gateway-api": {"sigs.k8s.io/gateway-api", []string{"./apis/...", "./apisx/..."}},
	"cluster-api": {"sigs.k8s.io/cluster-api/api", []string{
		"./addons/...", "./bootstrap/...", "./controlplane/...", "./core/...", "./ipam/...", "./runtime/v1beta2",
	}},
	"kuberay": {"github.com/ray-project/kuberay/ray-operator", []string{"./apis/ray/..."}},
}

// checkOut copies a module to where it can be the main module, and makes that the working folder.
func checkOut(t *testing.T, module string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "mod", "download", "-json", module).Output()
	var download struct{ Dir string }
	if err := errors.Join(err, json.Unmarshal(out, &download)); err != nil {
		t.Fatal(err, string(out))
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(download.Dir)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("GOWORK", "off") // Its workspace names modules that the download lacks.
}

func TestSameAsControllerGen(t *testing.T) {
	for name, source := range apis {
		t.Run(name, func(t *testing.T) {
			checkOut(t, source.module)
			packages := source.packages
			cfg := &crdpatch.Config{OmitToolVersion: true, Conversion: &crdpatch.Conversion{External: true}}
			for _, code := range []string{"marker-unknown", "marker-misplaced", "marker-invalid"} {
				cfg.Waivers = append(cfg.Waivers, crdpatch.Waiver{Rule: code, Reason: "The migration guide waives dead markers."})
			}
			api, err := crdpatch.FromGo(t.Context(), cfg, packages...)
			if err != nil {
				t.Fatal(err)
			}
			crds, findings, err := api.CRDs(t.Context())
			if err != nil || findings.HasErrors() {
				t.Fatal(err, findings)
			}
			theirs := controllerGen(t, packages)
			if len(theirs) == 0 || len(theirs) != len(crds) {
				t.Fatalf("got %d CRDs, controller-gen made %d", len(crds), len(theirs))
			}
			c := comparison{T: t, reported: map[string]bool{}, allowed: map[string]int{}}
			for _, ours := range schema.Unroll(crds) {
				c.compareCRD(ours, theirs[ours.Meta.Name])
			}
			t.Logf("%d CRDs, %d nodes; deliberate differences: %v", len(crds), c.nodes, c.allowed)
		})
	}
}

// controllerGen takes the steps of its crd generator, with generateEmbeddedObjectMeta and allowDangerousTypes.
func controllerGen(t *testing.T, packages []string) map[string]apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	roots, err := loader.LoadRoots(packages...)
	if err != nil {
		t.Fatal(err)
	}
	parser := &crd.Parser{
		Collector:                  &markers.Collector{Registry: &markers.Registry{}},
		Checker:                    &loader.TypeChecker{NodeFilters: []loader.NodeFilter{crd.Generator{}.CheckFilter()}},
		GenerateEmbeddedObjectMeta: true, AllowDangerousTypes: true,
	}
	if err := crdmarkers.Register(parser.Collector.Registry); err != nil {
		t.Fatal(err)
	}
	crd.AddKnownTypes(parser)
	for _, root := range roots {
		parser.NeedPackage(root)
	}
	crds := map[string]apiextensionsv1.CustomResourceDefinition{}
	for _, kind := range crd.FindKubeKinds(parser, crd.FindMetav1(roots)) {
		parser.NeedCRDFor(kind, nil)
		if made, ok := parser.CustomResourceDefinitions[kind]; ok {
			crd.FixTopLevelMetadata(made)
			crds[made.Name] = made
		}
	}
	return crds
}

type comparison struct {
	*testing.T
	reported map[string]bool
	allowed  map[string]int
	nodes    int
}

func (c *comparison) compareCRD(ours *schema.Unrolled, theirs apiextensionsv1.CustomResourceDefinition) {
	frame := ours.Frame(func(int) *schema.Props { return nil })
	ignoreSchemas := cmpopts.IgnoreFields(apiextensionsv1.CustomResourceValidation{}, "OpenAPIV3Schema")
	if diff := cmp.Diff(&theirs, frame, ignoreSchemas, cmpopts.EquateEmpty()); diff != "" {
		c.Errorf("%s (-controller-gen +crdpatch):\n%s", ours.Meta.Name, diff)
		return
	}
	for i, version := range theirs.Spec.Versions {
		c.compare(place{name: ours.Kind() + " " + version.Name}, ours.Roots[i], *version.Schema.OpenAPIV3Schema)
	}
}

type place struct {
	name string
	path schema.Path
}

func (c *comparison) compare(at place, n *schema.Node, theirs schema.Props) {
	c.nodes++
	children := maps.Clone(theirs.Properties)
	if children == nil {
		children = map[string]schema.Props{}
	}
	if theirs.Items != nil {
		children[schema.Each] = *theirs.Items.Schema
	} else if theirs.AdditionalProperties != nil && theirs.AdditionalProperties.Schema != nil {
		children[schema.Each], theirs.AdditionalProperties = *theirs.AdditionalProperties.Schema, nil
	}
	theirs.Properties, theirs.Items = nil, nil

	ours := n.Props
	ours.Description = n.Description
	equal := func() bool { return bytes.Equal(schema.NewKeywords(theirs).JSON(), schema.NewKeywords(ours).JSON()) }
	for _, d := range differences {
		if !equal() && d.undo(at.path, n, &ours, &theirs) {
			c.allowed[d.name]++
		}
	}
	if n.Origin.Type.String() == "k8s.io/apimachinery/pkg/apis/meta/v1.ObjectMeta" {
		c.allowed["nested metadata is whole"]++
		for name, child := range children {
			if n.Child(name) == nil || n.Child(name).Type != child.Type {
				c.Errorf("%s %s: metadata lacks %s", at.name, at.path, name)
			}
		}
		children = nil
	} else if steps := slices.Collect(maps.Keys(maps.Collect(n.Children()))); len(steps) != len(children) {
		c.report(at, n, fmt.Sprintf("has %v, controller-gen has %v", steps, slices.Sorted(maps.Keys(children))))
	}
	if !equal() {
		c.report(at, n, "(-controller-gen +crdpatch):\n"+cmp.Diff(theirs, ours, cmpopts.EquateEmpty()))
	}
	for step, child := range children {
		if n.Child(step) == nil {
			c.report(at, n, "lacks "+step)
		} else {
			c.compare(place{at.name, at.path.Child(step)}, n.Child(step), child)
		}
	}
}

func (c *comparison) report(at place, n *schema.Node, text string) {
	if cause := n.Origin.Label + text; !c.reported[cause] {
		c.reported[cause] = true
		c.Errorf("%s %s (%s) %s", at.name, at.path, n.Origin.Label, strings.ReplaceAll(text, "\u00a0", " "))
	}
}
