package fit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Report says what fitting gave up.
type Report struct {
	Budget int `json:"budget"`
	// Before and Size are the bytes of JSON before and after.
	Before int `json:"before"`
	Size   int `json:"size"`
	// Shortened counts the descriptions that were cut to their first sentence, and Undescribed those that went.
	Shortened   int `json:"shortened"`
	Undescribed int `json:"undescribed"`
	// Opened lists the objects whose fields are no longer validated, the largest first.
	Opened []Part `json:"opened"`
	// Lost counts what went with them.
	Lost Counts `json:"lost"`
}

// Part is a subtree and its bytes without text.
type Part struct {
	Version string `json:"version"`
	Path    string `json:"path"`
	Bytes   int    `json:"bytes"`
}

// Counts are the things in a subtree that change what the server does with a value that it accepts, or that span
// fields. They stop at [schema.Huge].
type Counts struct {
	Defaults int `json:"defaults"`
	// ListKeys counts the lists that are maps or sets.
	ListKeys int `json:"listKeys"`
	Rules    int `json:"rules"`
}

func (c *Counts) add(other Counts, sign int) {
	c.Defaults = min(c.Defaults+sign*other.Defaults, schema.Huge)
	c.ListKeys = min(c.ListKeys+sign*other.ListKeys, schema.Huge)
	c.Rules = min(c.Rules+sign*other.Rules, schema.Huge)
}

func newCounter() func(*schema.Node) Counts {
	return schema.Memo(func(n *schema.Node, count func(*schema.Node) Counts) Counts {
		counts := Counts{Rules: len(n.XValidations)}
		if n.Default != nil {
			counts.Defaults++
		}
		if n.ListType() != "atomic" {
			counts.ListKeys++
		}
		for _, child := range n.Children() {
			counts.add(count(child), 1)
		}
		return counts
	})
}

// LostValidation reports whether more than text was given up.
func (r Report) LostValidation() bool { return len(r.Opened) > 0 || r.Lost != Counts{} }

// Validation says what validation was given up, or "".
func (r Report) Validation() string {
	var clauses []string
	if len(r.Opened) > 0 {
		clauses = append(clauses, fmt.Sprintf("opened %s (the largest is %s)", diag.Plural(len(r.Opened), "object"), r.Opened[0].Path))
	}
	if lost := counted([]int{r.Lost.Defaults, r.Lost.ListKeys, r.Lost.Rules}, "default", "list key", "rule"); lost != "" {
		clauses = append(clauses, "lost "+lost)
	}
	return strings.Join(clauses, ", ")
}

// String says in one line what was given up.
func (r Report) String() string {
	var clauses []string
	if r.Shortened > 0 {
		clauses = append(clauses, "shortened "+diag.Plural(r.Shortened, "description"))
	}
	if r.Undescribed > 0 {
		clauses = append(clauses, "dropped "+diag.Plural(r.Undescribed, "description"))
	}
	if r.LostValidation() {
		clauses = append(clauses, r.Validation())
	}
	if clauses == nil {
		return "nothing given up"
	}
	return strings.Join(clauses, ", ")
}

func counted(counts []int, nouns ...string) string {
	var parts []string
	for i, count := range counts {
		if count > 0 {
			parts = append(parts, diag.Plural(count, nouns[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// TooLargeError says that a CRD is over budget with no text and with every object open.
type TooLargeError struct {
	Budget, Least int
	// Largest are the largest of the parts that cannot be given up.
	Largest []Part
}

func (e *TooLargeError) Error() string {
	var parts []string
	for _, part := range e.Largest {
		parts = append(parts, fmt.Sprintf("%s (%s)", part.Path, diag.Number(part.Bytes)))
	}
	return fmt.Sprintf("it takes %s bytes with no text and every object open, over the budget of %s; the largest parts are %s",
		diag.Number(e.Least), diag.Number(e.Budget), strings.Join(parts, ", "))
}

func (f *fitter) tooLarge() error {
	parts := []Part{{Path: "the names, columns, labels and annotations", Bytes: len(f.crd.FrameJSON())}}
	for i, root := range f.roots {
		version := f.crd.Spec.Versions[i].Name
		parts = append(parts, Part{Version: version, Path: "the root of " + version, Bytes: schema.OwnSize(root.node)})
		for j := range root.children {
			child := &root.children[j]
			part := Part{Version: version, Path: child.step + " in " + version, Bytes: f.surface(child.node)}
			if child.open {
				part.Bytes -= f.closingCost(child)
			}
			parts = append(parts, part)
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return b.Bytes - a.Bytes })
	return &TooLargeError{Budget: f.budget, Least: f.budget - f.room, Largest: parts[:min(len(parts), 3)]}
}
