package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
)

// Props is the API's own schema type.
type Props = v1.JSONSchemaProps

// Keywords are a node's own constraints. They are immutable, so their encoding is computed once however often they
// are used.
type Keywords struct {
	Props
	once    sync.Once
	encoded []byte
	entries func() []Entry
}

// Entry is one keyword and its value.
type Entry struct {
	Key   string
	Value json.RawMessage
}

// NewKeywords wraps props, which must not change afterwards.
func NewKeywords(props Props) *Keywords { return &Keywords{Props: props} }

// JSON returns the keywords as a compact JSON object.
func (k *Keywords) JSON() []byte {
	k.once.Do(func() {
		k.encoded = must(json.Marshal(&k.Props))
		k.entries = sync.OnceValue(func() []Entry {
			var values map[string]json.RawMessage
			must(0, json.Unmarshal(k.encoded, &values))
			entries := make([]Entry, 0, len(values))
			for _, key := range slices.Sorted(maps.Keys(values)) {
				entries = append(entries, Entry{key, values[key]})
			}
			return entries
		})
	})
	return k.encoded
}

// Entries returns the keywords that are set, sorted by name.
func (k *Keywords) Entries() []Entry {
	k.JSON()
	return k.entries()
}

// KeepsUnknown reports whether the server keeps fields that the node does not declare.
func (k *Keywords) KeepsUnknown() bool {
	return k.XPreserveUnknownFields != nil && *k.XPreserveUnknownFields
}

// ListType returns map, set or atomic.
func (k *Keywords) ListType() string {
	if k.XListType == nil {
		return "atomic"
	}
	return *k.XListType
}

// IsAtomic reports whether server-side apply replaces the list or object whole.
func (k *Keywords) IsAtomic() bool {
	return k.Type == Array && k.ListType() == "atomic" || k.XMapType != nil && *k.XMapType == "atomic"
}

// IntOrStringAnyOf is the one use of types under anyOf that a structural schema allows.
func IntOrStringAnyOf() []Props { return []Props{{Type: Integer}, {Type: String}} }

// must guards encodings that cannot fail: whoever builds Props has checked its numbers and its raw JSON.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("schema: unencodable keywords: %v", err))
	}
	return value
}
