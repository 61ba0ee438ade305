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
	// LostRules counts the validation rules that went with them. It stops at [schema.Huge].
	LostRules int `json:"lostRules"`
}

// Part is a subtree and its bytes without text.
type Part struct {
	Version string `json:"version"`
	Path    string `json:"path"`
	Bytes   int    `json:"bytes"`
}

// LostValidation reports whether more than text was given up.
func (r Report) LostValidation() bool { return len(r.Opened) > 0 || r.LostRules > 0 }

// Validation says what validation was given up, or "".
func (r Report) Validation() string {
	var clauses []string
	if len(r.Opened) > 0 {
		clauses = append(clauses,
			fmt.Sprintf("stopped validating %s (the largest is %s)", diag.Plural(len(r.Opened), "object"),
				r.Opened[0].Path))
	}
	if r.LostRules > 0 {
		clauses = append(clauses, "lost "+diag.Plural(r.LostRules, "rule"))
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
		return "nothing removed"
	}
	return strings.Join(clauses, ", ")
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
	return fmt.Sprintf("it takes %s bytes with no descriptions and no nested object validated, over the budget of %s; the largest parts are %s",
		diag.Number(e.Least), diag.Number(e.Budget), strings.Join(parts, ", "))
}

func (f *fitter) tooLarge() error {
	parts := []Part{{Path: "the names, columns, labels and annotations", Bytes: len(f.crd.FrameJSON())}}
	for i, root := range f.roots {
		version := f.crd.Spec.Versions[i].Name
		parts = append(parts, Part{Version: version, Path: "the root of " + version, Bytes: schema.OwnSize(root.node)})
		for j := range root.children {
			child := &root.children[j]
			part := Part{Version: version, Path: child.step + " in " + version, Bytes: f.surface(child.use).bytes}
			if child.open {
				part.Bytes -= f.closingCost(child)
				if paths := skeletonPaths(f.skeleton(child.use).node, schema.Path{child.step}, nil); paths != nil {
					part.Path += ", for the defaults and merge rules at " + strings.Join(paths, ", ")
				}
			}
			parts = append(parts, part)
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return b.Bytes - a.Bytes })
	return &TooLargeError{Budget: f.budget, Least: f.budget - f.room, Largest: parts[:min(len(parts), 3)]}
}

// skeletonPaths appends the first few paths that a skeleton leads to.
func skeletonPaths(n *schema.Node, path schema.Path, found []string) []string {
	const most = 5
	if len(path) > 1 && (n.Default != nil || n.XListType != nil || len(n.Fields) == 0 && n.Elem == nil) {
		return append(found, path.String())
	}
	for step, child := range n.Children() {
		if len(found) == most {
			return append(found, "and more")
		}
		if len(found) < most {
			found = skeletonPaths(child, path.Child(step), found)
		}
	}
	return found
}
