package patches

import (
	"encoding/json"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Patch is a change to the schemas: what to select, and what to do there.
type Patch struct {
	Selector
	Operations
	// CRD edits the selected kinds or versions outside their schemas, after all other patches.
	CRD *CRDEdit `json:"crd,omitempty"`
	// Reason says why the patch exists, for the next maintainer.
	Reason string `json:"reason,omitempty"`
	// At is where the patch is written.
	At diag.Position `json:"-"`
	// StandIn is the schema of the type that As names. Whoever loads the Go code sets it.
	StandIn *schema.Node `json:"-"`
}

// Selector picks nodes. Beside Field or Path, Type picks its uses at and below that place. With none of the three, it
// picks whole schemas.
type Selector struct {
	// Field is a Go field, as Type.Field or package.Type.Field. Each [*] after it enters a list or map.
	Field string `json:"field,omitempty"`
	// Type is a Go type, as Type or package.Type.
	Type string `json:"type,omitempty"`
	// Path is a place in the resource, such as spec.templates[*].container.
	Path string `json:"path,omitempty"`
	// Kind, as Kind or Kind.group, and Version narrow the selection.
	Kind string `json:"kind,omitempty"`
	// Kinds is Kind for several.
	Kinds   []string `json:"kinds,omitempty"`
	Version string   `json:"version,omitempty"`
}

// Operations are applied in the order of these fields, and As and UseFields before all passes and other
// patches. Each is also a marker: +crdpatch:optional=name.
type Operations struct {
	// As replaces the shape by that of a stand-in Go type. The markers of the selection still apply.
	As string `json:"as,omitempty"`
	// UseFields takes the shape from the Go definition, whatever JSON methods the type has.
	UseFields bool `json:"useFields,omitempty"`
	// Open makes the selection free-form.
	Open bool `json:"open,omitempty"`
	// Relax drops every constraint that Go values can break, at and below the selection.
	Relax bool `json:"relax,omitempty"`
	// DropRules removes the CEL rules at and below the selection.
	DropRules bool `json:"dropRules,omitempty"`
	// DropDescriptions removes the descriptions below the selection.
	DropDescriptions bool `json:"dropDescriptions,omitempty"`
	// KeepFields removes all other fields of the selected object.
	KeepFields []string `json:"keepFields,omitempty"`
	// AddFields gives it fields that its Go type lacks, each with its schema.
	AddFields map[string]json.RawMessage `json:"addFields,omitempty"`
	// Set overwrites schema keywords. A null removes one.
	Set map[string]json.RawMessage `json:"set,omitempty"`
	// AddRules adds validation rules to those that the selection has.
	AddRules []apiextensionsv1.ValidationRule `json:"addRules,omitempty"`
	// Optional and Required name fields of the selected object.
	Optional []string `json:"optional,omitempty"`
	Required []string `json:"required,omitempty"`
	// Depth is the number of nested levels of a recursive type that are validated at and below the selection.
	Depth *int `json:"depth,omitempty"`
	// Priority is low, normal or high: how long fitting keeps the selection.
	Priority string `json:"priority,omitempty"`
	// MergeKey is the field by which kustomize merges the entries of the selected list.
	MergeKey string `json:"mergeKey,omitempty"`
	// References are the kinds of object, or "image", that the selection names, so that kustomize renames it with them.
	// "none" says that it names nothing.
	References []string `json:"references,omitempty"`
	// Remove deletes the selected field, or the version that is selected alone.
	Remove bool `json:"remove,omitempty"`
}

func (o Operations) isEmpty() bool { return reflect.ValueOf(o).IsZero() }

func (s Selector) isEmpty() bool { return reflect.ValueOf(s).IsZero() }

// isWhole reports whether the selector picks kinds or versions, and nothing inside them.
func (s Selector) isWhole() bool { return s.Field == "" && s.Type == "" && s.Path == "" }
