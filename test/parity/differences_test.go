package parity

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// difference is one row of "Deliberate differences" in docs/migration.md. undo takes it out of a pair of nodes, and
// reports whether it was there.
type difference struct {
	name string
	undo func(path schema.Path, n *schema.Node, ours, theirs *schema.Props) bool
}

func wireOf(n *schema.Node) schema.Props {
	if n.Origin.Wire == nil {
		return schema.Props{}
	}
	return n.Origin.Wire.Props
}

func underStatus(path schema.Path) bool { return len(path) > 0 && path[0] == "status" }

var differences = []difference{
	{"bounds of a type and its field are on the node", func(_ schema.Path, _ *schema.Node, _, theirs *schema.Props) bool {
		branches := theirs.AllOf
		theirs.AllOf = nil
		for _, branch := range branches {
			anyOf := theirs.AnyOf
			*theirs, _ = schema.Tighten(*theirs, branch)
			if anyOf == nil {
				theirs.AnyOf = branch.AnyOf
			}
		}
		return branches != nil
	}},
	{"numbers are bounded to their Go type", func(_ schema.Path, n *schema.Node, ours, theirs *schema.Props) bool {
		wire, found := wireOf(n), false
		if theirs.Minimum == nil && wire.Minimum != nil && *ours.Minimum == *wire.Minimum {
			ours.Minimum, found = nil, true
		}
		if theirs.Maximum == nil && wire.Maximum != nil && *ours.Maximum == *wire.Maximum {
			ours.Maximum, found = nil, true
		}
		if wire.Maximum != nil && *wire.Maximum == 1<<32-1 && ours.Format == "int64" {
			ours.Format, found = "int32", true
		}
		if ours.Type == schema.Number && wire.AnyOf != nil && theirs.AnyOf == nil {
			ours.AnyOf, found = nil, true
		}
		return found
	}},
	{"durations, times and quantities are held to Go's parsers", func(_ schema.Path, n *schema.Node, ours, theirs *schema.Props) bool {
		pattern := wireOf(n).Pattern
		if !slices.Contains([]string{schema.DurationPattern, schema.TimePattern, schema.MicroTimePattern, schema.QuantityPattern}, pattern) {
			return false
		}
		if ours.Pattern == pattern {
			ours.Pattern = theirs.Pattern
		} else {
			ours.AllOf = nil
		}
		return true
	}},
	{"bytes may be empty", func(_ schema.Path, n *schema.Node, ours, theirs *schema.Props) bool {
		if theirs.Format != "byte" || ours.Format != "" || ours.Pattern == "" || ours.Pattern != wireOf(n).Pattern {
			return false
		}
		ours.Format, ours.Pattern = "byte", ""
		return true
	}},
	{"nil is accepted under status", func(path schema.Path, n *schema.Node, ours, theirs *schema.Props) bool {
		before := len(theirs.Required)
		theirs.Required = slices.DeleteFunc(slices.Clone(theirs.Required), func(name string) bool {
			return underStatus(path) && !slices.Contains(ours.Required, name) && n.Child(name) != nil && n.Child(name).Origin.Nilable
		})
		if underStatus(path) && path[len(path)-1] == schema.Each && n.Origin.Nilable && ours.Nullable {
			ours.Nullable = theirs.Nullable
			return true
		}
		return len(theirs.Required) < before
	}},
	{"null is kept in a free-form map", func(path schema.Path, n *schema.Node, ours, theirs *schema.Props) bool {
		if !ours.Nullable || !n.KeepsUnknown() || n.Type != "" || path[len(path)-1] != schema.Each {
			return false
		}
		ours.Nullable = theirs.Nullable
		return true
	}},
	{"a field's enum narrows its type's", func(_ schema.Path, _ *schema.Node, ours, theirs *schema.Props) bool {
		if len(ours.Enum) == 0 || slices.ContainsFunc(ours.Enum, func(value apiextensionsv1.JSON) bool {
			return !slices.ContainsFunc(theirs.Enum, func(other apiextensionsv1.JSON) bool { return string(other.Raw) == string(value.Raw) })
		}) {
			return false
		}
		narrowed := len(ours.Enum) < len(theirs.Enum)
		ours.Enum = theirs.Enum
		return narrowed
	}},
	{"a type's comment describes a field that has none", func(_ schema.Path, n *schema.Node, ours, theirs *schema.Props) bool {
		if theirs.Description != "" || ours.Description == "" || ours.Description != n.Origin.TypeDoc {
			return false
		}
		ours.Description = ""
		return true
	}},
}
