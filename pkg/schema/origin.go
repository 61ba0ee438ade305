package schema

import (
	"slices"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// TypeName names a Go type. Name includes the type arguments of a generic type.
type TypeName struct{ Package, Name string }

func (t TypeName) String() string {
	if t.Package == "" {
		return t.Name
	}
	return t.Package + "." + t.Name
}

// GoField names a field of a Go struct.
type GoField struct {
	Owner TypeName
	Name  string
}

// Source is a place in Go code.
type Source struct {
	diag.Position
	// Label is the declaration, as Type or Type.Field.
	Label string
	// Imported says that the place is in a dependency, which the user cannot edit.
	Imported bool
	// Advisory marks an enum from +enum, which is written for API documentation, and which controller-gen ignores.
	Advisory bool
}

// Origin is what a node remembers of the Go code that it came from.
type Origin struct {
	// Source is the field that the node describes, or else its type.
	Source
	// Type is the value's named type, if it has one. TypeDoc is that type's comment.
	Type    TypeName
	TypeDoc string
	// ValueDocs holds the comment of each constant of Type, by the JSON of its value.
	ValueDocs map[string]string
	// Aliases are the other names by which the field refers to Type.
	Aliases []TypeName
	// Embeds are the structs whose fields were promoted into this one.
	Embeds []TypeName
	// Marks holds the marker that set each keyword, and each rule under [RuleKey].
	Marks map[string]Source
	// Wire holds the constraints that follow from the Go type alone, which no Go value can break. It may be nil.
	Wire *Keywords
	// Nilable says that Go writes the zero value as null.
	Nilable bool
	// Layers are the declarations whose comments and markers the node has, the innermost first.
	Layers []Layer
	// Shape is what [Node.Reshaped] last put below them, or nil.
	Shape *Node
}

// Is reports whether the value has a Go type, under any of its names, or embeds it.
func (o *Origin) Is(t TypeName) bool {
	return o.Type == t || slices.Contains(o.Aliases, t) || slices.Contains(o.Embeds, t)
}

// RuleKey returns the key of a CEL rule in [Origin.Marks].
func RuleKey(rule string) string { return "rule " + rule }

// SourceOf returns the marker behind a key of Marks, or else the declaration.
func (o *Origin) SourceOf(key string) Source {
	if source, ok := o.Marks[key]; ok {
		return source
	}
	return o.Source
}

// Derived reports whether a rule follows from the Go type, and was written by no one.
func (o *Origin) Derived(rule string) bool {
	return o.Wire != nil && len(o.Wire.XValidations) > 0 && o.Wire.XValidations[0].Rule == rule
}
