package kustomize

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// kustomize needs a path for each nesting level of a recursive type, and takes time with the square of their number.
// Each target gets the levels that a CRD validates, and more while they are cheap. The bounds on paths hold for one
// target in one version of a kind.
const (
	maxLevels  = 8
	cheapPaths = 400
	maxPaths   = 4000
)

// fieldConfiguration returns the file that tells kustomize's transformers where images and names are.
func fieldConfiguration(crds []*schema.CRD) ([]byte, diag.List, error) {
	// Unrolling is costly where many types refer to each other, so a level is made only once it is needed.
	var levels []func() []*schema.Unrolled
	for depth := range maxLevels + 1 {
		levels = append(levels, sync.OnceValue(func() []*schema.Unrolled {
			return schema.Unroll(schema.MapRoots(crds, func(root *schema.Node) *schema.Node {
				root = root.Copy()
				root.Hints.Depth = &depth
				return root
			}))
		}))
	}

	occurs := targetsIn(crds)
	var findings diag.List
	var images, references strings.Builder
	for _, target := range patches.Referable {
		finder := finder{target: target, counts: map[place]int{}}
		if !occurs[target] {
			continue
		}
		var specs []types.FieldSpec
		for i, crd := range crds {
			for v, version := range crd.Spec.Versions {
				root := finder.deepest(func(depth int) *schema.Node { return levels[depth]()[i].Roots[v] })
				if finder.count(place{node: root}) > maxPaths {
					findings = append(findings, diag.Warningf(crd.Position("metadata", "name"), "kustomize-paths",
						"%s names its %s in more than %s places, and the kustomize Component lists only that many",
						crd.Kind(), target, diag.Number(maxPaths)).
						About(crd.Resource(v)).WithSubject("its "+target+" in"))
				}
				kind := resid.Gvk{Group: crd.Spec.Group, Kind: crd.Kind()}
				if len(crd.Roots) > 1 {
					kind.Version = version.Name
				}
				for _, path := range finder.paths(place{node: root}, nil, nil) {
					specs = append(specs, types.FieldSpec{Gvk: kind, Path: path})
				}
			}
		}

		out, indent := &images, ""
		if target != image && specs != nil {
			out = &references
			indent = "  "
			fmt.Fprintf(out, "- kind: %s\n  version: v1\n  fieldSpecs:\n", target)
		}
		for _, spec := range specs {
			line, err := json.Marshal(spec)
			if err != nil {
				return nil, nil, err
			}
			fmt.Fprintf(out, "%s- %s\n", indent, line)
		}
	}
	return []byte("images:\n" + images.String() + "nameReference:\n" + references.String()), findings, nil
}

// place is a node and the field that holds it.
type place struct {
	holder string
	node   *schema.Node
}

// finder finds the fields that refer to one target, in graphs without cycles.
type finder struct {
	target string
	counts map[place]int
}

// targetsIn returns all that the fields of the CRDs may name.
func targetsIn(crds []*schema.CRD) map[string]bool {
	targets := map[string]bool{}
	// The uses of a type share its fields.
	seen := map[*schema.Field]bool{}
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		if len(n.Fields) == 0 || seen[&n.Fields[0]] {
			return
		}
		seen[&n.Fields[0]] = true
		for _, field := range n.Fields {
			// No holder gives a field more targets than this one.
			for _, target := range targetsOf(image, field) {
				targets[target] = true
			}
		}
	}, schema.Roots(crds)...)
	return targets
}

// deepest returns the schema that is unrolled as far as the number of paths allows.
func (f finder) deepest(unrolled func(depth int) *schema.Node) *schema.Node {
	root := unrolled(0)
	for depth := 1; depth <= maxLevels && f.count(place{node: root}) <= maxPaths; depth++ {
		count := f.count(place{node: unrolled(depth)})
		if count == f.count(place{node: root}) || count > maxPaths ||
			count > cheapPaths && depth > schema.DefaultDepth {
			break
		}
		root = unrolled(depth)
	}
	return root
}

// below calls visit for each field of the object at p, or of the objects in its lists. kustomize's paths cannot enter
// a map.
func (f finder) below(p place, visit func(child place, isTarget bool)) {
	object := p.node
	for object.Type == schema.Array && object.Elem != nil {
		object = object.Elem
	}
	for _, field := range object.Fields {
		if field.Name != "" && !strings.HasSuffix(field.Name, "[]") {
			visit(place{field.Name, field.Node},
				slices.Contains(targetsOf(p.holder, field), f.target) && !holdsMap(field.Node))
		}
	}
}

func holdsMap(n *schema.Node) bool {
	return n.Elem != nil && (n.Type != schema.Array || holdsMap(n.Elem))
}

func (f finder) count(p place) int {
	if len(p.node.Fields) == 0 && p.node.Elem == nil {
		return 0
	}
	count, known := f.counts[p]
	if !known {
		f.below(p, func(child place, isTarget bool) {
			if isTarget {
				count++
			}
			count = min(count+f.count(child), schema.Huge)
		})
		f.counts[p] = count
	}
	return count
}

// paths appends the paths of the targets below p, which is at steps.
func (f finder) paths(p place, steps, found []string) []string {
	f.below(p, func(child place, isTarget bool) {
		at := append(slices.Clip(steps), strings.ReplaceAll(child.holder, "/", `\/`))
		if isTarget && len(found) < maxPaths {
			found = append(found, strings.Join(slices.Concat(at, stepsToName(child.node.Core())), "/"))
		}
		if f.count(child) > 0 && len(found) < maxPaths {
			found = f.paths(child, at, found)
		}
	})
	return found
}
