//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// slot is a place in an object that holds a value.
type slot struct {
	path  []any
	value any
	set   func(any)
}

// key returns the name under which the slot is in a map, or "".
func (s slot) key() string {
	if len(s.path) == 0 {
		return ""
	}
	key, _ := s.path[len(s.path)-1].(string)
	return key
}

// identityFields say which object is meant. A change there is another request, and not another content.
var identityFields = []string{
	"apiVersion", "kind", "metadata.name", "metadata.namespace", "metadata.uid", "metadata.resourceVersion",
	"metadata.generation", "metadata.creationTimestamp", "metadata.managedFields",
}

// slotsOf returns every slot of object outside identityFields, in a fixed order.
func slotsOf(object map[string]any) []slot {
	var slots []slot
	var walk func(s slot)
	walk = func(s slot) {
		if slices.Contains(identityFields, yamldoc.Field(s.path...)) {
			return
		}
		slots = append(slots, s)
		switch value := s.value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				walk(slot{append(slices.Clip(s.path), key), value[key], func(v any) { value[key] = v }})
			}
		case []any:
			for i := range value {
				walk(slot{append(slices.Clip(s.path), i), value[i], func(v any) { value[i] = v }})
			}
		}
	}
	walk(slot{value: object})
	return slots
}

var (
	oddStrings = []any{"", "other", "Upper_Case", "9lives", "1d", "90s", "5Gi", "-1", "{{item}}", "a b", "é🌅", "resourcesDuration.cpu",
		"2026-01-05T09:00:00Z", strings.Repeat("long", 100)}
	oddNumbers = []any{int64(0), int64(-1), int64(512), int64(math.MaxInt32), int64(math.MaxInt32 + 1), int64(math.MaxInt64), 1.5, 2.0, 1e30}
	oddTypes   = []any{nil, true, int64(7), "7", []any{}, []any{"a"}, []any{nil}, map[string]any{}, map[string]any{"a": "b"}}
	// rivals are fields that our rules forbid beside others.
	rivals = map[string]any{
		"depends": "a", "dependencies": []any{"a"}, "timeout": "5s", "suspend": map[string]any{}, "end": "9", "raw": map[string]any{"data": "a"},
	}
	oddMetadata = []map[string]any{
		{"labels": map[string]any{"team": "a"}}, {"labels": map[string]any{"team": "a b"}}, {"labels": map[string]any{"team": true}},
		{"annotations": map[string]any{"a/b/c": ""}}, {"annotations": nil}, {"finalizers": []any{"example.com/a"}}, {"finalizers": []any{"a b"}},
		{"generateName": "Upper-"}, {"ownerReferences": []any{map[string]any{"name": "a"}}}, {"lables": map[string]any{}},
	}
)

// mutator makes the mistakes that people make, and harmless edits.
type mutator struct {
	*rand.Rand
	// donors are the slots of all examples, for values that are right somewhere.
	donors []slot
}

func pick[T any](m mutator, from []T) T { return from[m.IntN(len(from))] }

// mutate changes object in one place, and says how.
func (m mutator) mutate(object map[string]any) string {
	for {
		s := pick(m, slotsOf(object))
		if change := m.change(s); change != "" {
			return yamldoc.Field(s.path...) + ": " + change
		}
	}
}

// change returns "" if the edit that it drew does not suit s.
func (m mutator) change(s slot) string {
	replace := func(value any) string {
		s.set(runtime.DeepCopyJSONValue(value))
		return "set to " + diag.Abridge(fmt.Sprintf("%#v", value), 100)
	}
	fields, _ := s.value.(map[string]any)
	add := func(more map[string]any) string {
		maps.Copy(fields, runtime.DeepCopyJSON(more))
		return "add " + diag.Abridge(fmt.Sprint(more), 100)
	}
	keys := slices.Sorted(maps.Keys(fields))
	items, _ := s.value.([]any)
	_, isText := s.value.(string)
	_, isNumber := s.value.(int64)
	holdsIdentity := len(s.path) == 0 || yamldoc.Field(s.path...) == "metadata"

	switch draw := m.IntN(10); {
	case s.key() == "metadata" && fields != nil && (holdsIdentity || draw < 5):
		return add(pick(m, oddMetadata))
	case draw == 0 && fields != nil:
		rival := pick(m, slices.Sorted(maps.Keys(rivals)))
		return add(map[string]any{rival: rivals[rival]})
	case holdsIdentity:
		return ""
	case draw == 1:
		return replace(pick(m, oddTypes))
	case draw == 2 && len(keys) > 0:
		key := pick(m, keys)
		fields[key+"s"] = fields[key]
		delete(fields, key)
		return "misspell " + key
	case draw <= 5 && len(keys) > 0:
		key := pick(m, keys)
		delete(fields, key)
		return "remove " + key
	case draw <= 4 && len(items) > 0:
		s.set(append(items, runtime.DeepCopyJSONValue(pick(m, items))))
		return "repeat an item"
	case draw == 5 && len(items) > 0:
		s.set(items[1:])
		return "remove the first item"
	case draw == 6 && len(items) > 1:
		slices.Reverse(items)
		return "reverse"
	case draw <= 4 && isText:
		return replace(pick(m, oddStrings))
	case isNumber:
		return replace(pick(m, oddNumbers))
	case draw >= 8 && s.key() != "":
		donors := slices.DeleteFunc(slices.Clone(m.donors), func(d slot) bool { return d.key() != s.key() })
		if len(donors) == 0 {
			return ""
		}
		donor := pick(m, donors).value
		if more, ok := donor.(map[string]any); ok && fields != nil {
			return add(more)
		}
		return replace(donor)
	}
	return ""
}
