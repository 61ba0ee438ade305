package catalog

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Type is one distinct type.
type Type struct {
	// Title is the Go type's name, or else is made from the kind or field that first has the type.
	Title string
	// Name is unique whatever its case, and holds only letters, digits, dashes and underscores.
	Name string
	// Node is the first use.
	Node *schema.Node
}

// Types are the types of some kinds. Their names depend on no other kind.
type Types struct {
	// All starts with the kinds, and goes on by depth. What is under status or relaxed comes last, so that the types
	// that users write get the plain names.
	All []*Type

	catalog *Catalog
	byClass map[uint64]*Type
	taken   map[string]int
}

// Types names the types of the CRDs, whose schemas must be among the catalog's.
func (c *Catalog) Types(crds ...*schema.CRD) *Types {
	t := &Types{catalog: c, byClass: map[uint64]*Type{}, taken: map[string]int{}}
	type use struct {
		node          *schema.Node
		holder, field string
	}
	var queue, later []use
	for _, crd := range crds {
		for i, root := range crd.Roots {
			queue = append(queue, use{root, crd.Spec.Versions[i].Name, crd.Kind()})
		}
	}
	kinds := len(queue)
	for i := 0; i < len(queue); i++ {
		if u := queue[i]; t.Of(u.node) == nil && (i < kinds || IsType(u.node)) {
			added := t.add(u.node, u.holder, u.field)
			for step, child := range u.node.Children() {
				child = Inside(child)
				if next := (use{child, added.Title, step}); i < kinds && step == "status" || child.Hints.Relaxed {
					later = append(later, next)
				} else {
					queue = append(queue, next)
				}
			}
		}
		if i == len(queue)-1 {
			queue = append(queue, later...)
			later = nil
		}
	}
	return t
}

// Of returns the type of n, or nil for a scalar, a free-form value, or a list or map of something else.
func (t *Types) Of(n *schema.Node) *Type {
	if i, ok := t.catalog.index[n]; ok {
		return t.byClass[t.catalog.classes[i]]
	}
	return nil
}

var (
	qualifiers = regexp.MustCompile(`[^\[\],*\s]*\.`)
	unsafe     = regexp.MustCompile(`[^\w-]+`)
)

// GoName returns the name of n's Go type without packages, or "".
func GoName(n *schema.Node) string {
	if !strings.Contains(n.Origin.Type.Name, ".") {
		return n.Origin.Type.Name
	}
	return qualifiers.ReplaceAllString(n.Origin.Type.Name, "")
}

func (t *Types) add(n *schema.Node, holder, field string) *Type {
	safe := func(name string) string { return strings.Trim(unsafe.ReplaceAllString(name, "_"), "_") }
	word := cmp.Or(safe(field), "item")
	if word == "spec" || word == "status" {
		word = holder + strings.ToUpper(word[:1]) + word[1:]
	}
	title := cmp.Or(GoName(n), strings.ToUpper(word[:1])+word[1:])
	name := cmp.Or(safe(title), "Type")
	if t.taken[strings.ToLower(name)] > 0 {
		name += "-in-" + safe(holder)
	}
	for base := name; t.taken[strings.ToLower(name)] > 0; {
		t.taken[strings.ToLower(base)]++
		name = base + "-" + strconv.Itoa(t.taken[strings.ToLower(base)])
	}
	t.taken[strings.ToLower(name)]++
	added := &Type{Title: title, Name: name, Node: n}
	t.All = append(t.All, added)
	t.byClass[t.catalog.classes[t.catalog.index[n]]] = added
	return added
}
