// Package inspect says where a CRD's bytes and its CEL budget go.
package inspect

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// shown is the length of each ranking.
const shown = 6

// CRD is the account of one CRD.
type CRD struct {
	Name   string `json:"name"`
	Bundle string `json:"bundle,omitempty"`
	// Bytes is the size as compact JSON, and TextBytes the part of it that is descriptions.
	Bytes     int `json:"bytes"`
	TextBytes int `json:"textBytes"`
	// Nodes counts the schemas, for each of which the API server spends memory.
	Nodes  int     `json:"nodes"`
	Limits []Limit `json:"limits"`
	// Types is empty for a CRD that was read from a file.
	Types []Part `json:"types"`
	Paths []Part `json:"paths"`
	// Costs holds the cost of all rules, for each version.
	Costs []Limit `json:"costs"`
	Rules []Rule  `json:"rules"`
	// GaveUp says in a line what fitting gave up. Fit has the details, if the CRD was fitted in this run.
	GaveUp string      `json:"gaveUp"`
	Fit    *fit.Report `json:"fit,omitempty"`
}

// Limit is an amount and the most that is allowed.
type Limit struct {
	Name  string `json:"name"`
	Used  uint64 `json:"used"`
	Limit uint64 `json:"limit"`
}

// Part is a Go type or a path, and the bytes at and below it over all its uses.
type Part struct {
	Name  string `json:"name"`
	Uses  int    `json:"uses"`
	Bytes int    `json:"bytes"`
}

// Rule is a CEL rule at the place where it costs most.
type Rule struct {
	Rule    string `json:"rule"`
	Version string `json:"version"`
	Path    string `json:"path"`
	Cost    uint64 `json:"cost"`
	Limit   uint64 `json:"limit"`
	// Places counts the rule's copies, and Total is what they cost together.
	Places int    `json:"places"`
	Total  uint64 `json:"total"`
}

// Inspect returns the account of a CRD.
func Inspect(crd *schema.Unrolled, compiler *rules.Compiler) CRD {
	sizeOf := schema.TextSizer()
	size := crd.Size(sizeOf)
	account := CRD{
		Name: crd.Meta.Name, Nodes: crd.Nodes(), Bytes: size, TextBytes: size - crd.Size(schema.BareSizer()),
		Limits: []Limit{
			{"kubectl apply", uint64(size), schema.AnnotationLimit},
			{"etcd", uint64(size), schema.EtcdLimit},
			{"request", uint64(size), schema.RequestLimit},
		},
		Types: largestTypes(crd, sizeOf), Paths: largestPaths(crd, sizeOf), Rules: []Rule{},
	}
	for i, root := range crd.Roots {
		version := crd.Spec.Versions[i].Name
		uses := compiler.Uses(root)
		account.Costs = append(account.Costs, Limit{"CEL in " + version, rules.Total(uses), rules.SchemaLimit})
		for _, copies := range rules.ByRule(uses) {
			costliest := copies[0]
			account.Rules = append(account.Rules, Rule{
				costliest.Rule.Rule, version, costliest.Path.String(), costliest.Cost, rules.RuleLimit, len(copies),
				rules.Total(copies),
			})
		}
	}
	slices.SortStableFunc(account.Rules, func(a, b Rule) int { return cmp.Compare(b.Cost, a.Cost) })
	account.Rules = account.Rules[:min(len(account.Rules), shown)]
	return account
}

func ranked(parts []Part) []Part {
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Or(b.Bytes-a.Bytes, cmp.Compare(a.Name, b.Name)) })
	return append([]Part{}, parts[:min(len(parts), shown)]...)
}

// largestTypes counts a type that holds itself once, and passes over the kind and its spec, which hold everything.
func largestTypes(crd *schema.Unrolled, sizeOf func(*schema.Node) int) []Part {
	parts := map[schema.TypeName]Part{}
	inside := map[schema.TypeName]bool{}
	var walk func(n *schema.Node, depth int)
	walk = func(n *schema.Node, depth int) {
		if t := n.Origin.Type; t.Name != "" && len(n.Fields) > 0 && depth > 1 && !inside[t] {
			name := path.Base(path.Dir(t.Package)) + "/" + path.Base(t.Package) + "." + t.Name
			parts[t] = Part{name, parts[t].Uses + 1, parts[t].Bytes + sizeOf(n)}
			inside[t] = true
			defer delete(inside, t)
		}
		for _, child := range n.Children() {
			walk(child, depth+1)
		}
	}
	for _, root := range crd.Roots {
		walk(root, 0)
	}
	return ranked(slices.Collect(maps.Values(parts)))
}

// largestPaths returns subtrees that do not overlap. One that holds most of the bytes is replaced by its parts, as long
// as one of those stands out: "spec" would tell nothing.
func largestPaths(crd *schema.Unrolled, sizeOf func(*schema.Node) int) []Part {
	var parts []Part
	for i, root := range crd.Roots {
		var walk func(schema.Path, *schema.Node)
		walk = func(at schema.Path, n *schema.Node) {
			largestChild := 0
			for _, child := range n.Children() {
				largestChild = max(largestChild, sizeOf(child))
			}
			if len(at) < 2 && largestChild > 0 || sizeOf(n) > sizeOf(root)/3 && largestChild > sizeOf(n)/10 {
				for step, child := range n.Children() {
					walk(at.Child(step), child)
				}
				return
			}
			name := at.String()
			if len(crd.Roots) > 1 {
				name = crd.Spec.Versions[i].Name + " " + name
			}
			parts = append(parts, Part{name, 1, sizeOf(n)})
		}
		walk(nil, root)
	}
	return ranked(parts)
}
