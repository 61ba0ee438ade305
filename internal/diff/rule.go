package diff

import (
	"github.com/crdpatch/crdpatch/internal/check/conversion"
)

// Rule names a kind of change. It is the code of its finding, and what a waiver names. docs/diff.md lists them.
type Rule string

// The rules about kinds and versions.
const (
	CRDAdded               Rule = "crd-added"
	CRDRemoved             Rule = "crd-removed"
	ScopeChanged           Rule = "scope-changed"
	NamesChanged           Rule = "names-changed"
	ConversionChanged      Rule = "conversion-changed"
	VersionAdded           Rule = "version-added"
	VersionRemoved         Rule = "version-removed"
	VersionDeprecated      Rule = "version-deprecated"
	UnservedVersionChanged Rule = "unserved-version-changed"
	StorageChanged         Rule = "storage-changed"
	SubresourceChanged     Rule = "subresource-changed"
	SelectableFieldChanged Rule = "selectable-field-changed"
	FieldNotStored         Rule = conversion.Code
	ColumnsChanged         Rule = "columns-changed"
)

// The rules about schemas.
const (
	FieldAdded        Rule = "field-added"
	FieldRemoved      Rule = "field-removed"
	RequiredAdded     Rule = "required-added"
	RequiredRemoved   Rule = "required-removed"
	TypeChanged       Rule = "type-changed"
	SubtreeOpened     Rule = "subtree-opened"
	SubtreeClosed     Rule = "subtree-closed"
	EmbeddingChanged  Rule = "embedding-changed"
	EnumChanged       Rule = "enum-changed"
	FormatChanged     Rule = "format-changed"
	PatternChanged    Rule = "pattern-changed"
	BoundChanged      Rule = "bound-changed"
	LogicChanged      Rule = "logic-changed"
	NullableChanged   Rule = "nullable-changed"
	DefaultChanged    Rule = "default-changed"
	ListTypeChanged   Rule = "list-type-changed"
	MapTypeChanged    Rule = "map-type-changed"
	RuleAdded         Rule = "rule-added"
	RuleChanged       Rule = "rule-changed"
	RuleRemoved       Rule = "rule-removed"
	CheckInputChanged Rule = "check-input-changed"
	GoTypeChecked     Rule = "go-type-checked"
	UnknownKeyword    Rule = "unknown-keyword"
)
