package kustomize

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/render/catalog"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// definition is as much of an OpenAPI v2 schema as kustomize reads to merge a patch.
type definition struct {
	Ref        string                 `json:"$ref,omitempty"`
	Type       string                 `json:"type,omitempty"`
	Properties map[string]*definition `json:"properties,omitempty"`
	Values     *definition            `json:"additionalProperties,omitempty"`
	Items      *definition            `json:"items,omitempty"`
	extensions
}

type extensions struct {
	Kinds    []groupVersionKind `json:"x-kubernetes-group-version-kind,omitempty"`
	Strategy string             `json:"x-kubernetes-patch-strategy,omitempty"`
	MergeKey string             `json:"x-kubernetes-patch-merge-key,omitempty"`
	MapKeys  []string           `json:"x-kubernetes-list-map-keys,omitempty"`
}

type groupVersionKind struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

type pathItem struct {
	Get struct {
		Kind groupVersionKind `json:"x-kubernetes-group-version-kind"`
	} `json:"get"`
}

const refPrefix = "#/definitions/"

func openAPI(crds []*schema.CRD, comment string, others []OpenAPIFile) ([]byte, error) {
	// A schema file replaces kustomize's own, without which a patch to a Deployment drops its other containers.
	definitions, err := builtInDefinitions()
	if err != nil {
		return nil, err
	}
	types := catalog.New(schema.Roots(crds), catalog.View{
		Definition: func(n *schema.Node) string {
			return n.Origin.Type.Name + n.Type + strings.Join(n.MergeKeys(), ",")
		},
		Use: func(*schema.Node) string { return "" },
	}).Types(crds...)
	for _, t := range types.All {
		definitions[t.Name] = define(t.Node, types)
	}

	// kustomize takes a kind's scope from its paths.
	paths := map[string]pathItem{}
	for _, crd := range crds {
		for i, version := range crd.Spec.Versions {
			var item pathItem
			item.Get.Kind = groupVersionKind{crd.Spec.Group, version.Name, crd.Kind()}
			root := definitions[types.Of(crd.Roots[i]).Name]
			root.Kinds = append(root.Kinds, item.Get.Kind)
			namespace := "namespaces/{namespace}/"
			if crd.Spec.Scope == "Cluster" {
				namespace = ""
			}
			paths[fmt.Sprintf("/apis/%s/%s/%s%s", crd.Spec.Group, version.Name, namespace,
				crd.Spec.Names.Plural)] = item
		}
	}
	allPaths := map[string]any{}
	for path, item := range paths {
		allPaths[path] = item
	}
	for _, other := range others {
		if err := other.addTo(definitions, allPaths); err != nil {
			return nil, err
		}
	}
	keepOnlyMerging(definitions)

	type info struct {
		Description string `json:"description"`
	}
	data, err := json.MarshalIndent(struct {
		Info        info                   `json:"info"`
		Swagger     string                 `json:"swagger"`
		Paths       map[string]any         `json:"paths"`
		Definitions map[string]*definition `json:"definitions"`
	}{info{comment + " " + builtInCredit}, "2.0", allPaths, definitions}, "", " ")
	return append(data, '\n'), err
}

func define(n *schema.Node, types *catalog.Types) *definition {
	use := func(child *schema.Node) *definition {
		if t := types.Of(child); t != nil {
			return &definition{Ref: refPrefix + t.Name}
		}
		return define(child, types)
	}
	d := &definition{Properties: map[string]*definition{}}
	for _, field := range n.Fields {
		d.Properties[field.Name] = use(field.Node)
	}
	switch keys := n.MergeKeys(); {
	case keys != nil:
		d.Type = schema.Array
		d.Items = use(n.Elem)
		d.Strategy = "merge"
		d.MergeKey = keys[0]
		if len(keys) > 1 {
			d.MapKeys = keys
		}
	case n.Elem != nil && n.Type != schema.Array:
		// Any other list is replaced whole, whatever it holds.
		d.Values = use(n.Elem)
	}
	return d
}

// keepOnlyMerging deletes all that leads to no list with a patch strategy. kustomize does the same without it.
func keepOnlyMerging(definitions map[string]*definition) {
	needed := map[string]bool{}
	var merges func(d *definition) bool
	merges = func(d *definition) bool {
		return d != nil && (d.Strategy != "" || needed[strings.TrimPrefix(d.Ref, refPrefix)] || merges(d.Values) ||
			slices.ContainsFunc(slices.Collect(maps.Values(d.Properties)), merges))
	}
	for before := -1; len(needed) > before; {
		before = len(needed)
		for name, d := range definitions {
			if !needed[name] && merges(d) {
				needed[name] = true
			}
		}
	}
	var prune func(d *definition) *definition
	prune = func(d *definition) *definition {
		if !merges(d) {
			return nil
		}
		maps.DeleteFunc(d.Properties, func(_ string, property *definition) bool { return prune(property) == nil })
		d.Values = prune(d.Values)
		d.Items = prune(d.Items)
		return d
	}
	maps.DeleteFunc(definitions, func(_ string, d *definition) bool { return prune(d) == nil })
}
