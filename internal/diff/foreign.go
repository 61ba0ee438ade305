package diff

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// foreignKey is a key of a CRD's spec that the API's Go types do not have.
type foreignKey struct {
	version string
	// field is the schema that holds the key, and at the way to it in the document.
	field schema.Path
	at    []any
	value string
}

// foreignKeys are indexed by their place, in a form that the order of versions and rules does not change.
type foreignKeys map[string]foreignKey

func takeForeignKeys(document *yamldoc.Document) foreignKeys {
	keys := foreignKeys{}
	root, _ := document.Value.(map[string]any)
	keys.take(root["spec"], reflect.TypeFor[v1.CustomResourceDefinitionSpec](), foreignKey{at: []any{"spec"}})
	return keys
}

var jsonFields sync.Map

// fieldTypes returns the type of each JSON field of a struct.
func fieldTypes(t reflect.Type) map[string]reflect.Type {
	if known, ok := jsonFields.Load(t); ok {
		return known.(map[string]reflect.Type)
	}
	types := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		types[name] = field.Type
	}
	jsonFields.Store(t, types)
	return types
}

// take moves the keys that t lacks out of value.
func (keys foreignKeys) take(value any, t reflect.Type, place foreignKey) {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	object, _ := value.(map[string]any)
	list, _ := value.([]any)
	into := func(step any) foreignKey {
		below := place
		below.at = append(slices.Clip(place.at), step)
		return below
	}
	switch t {
	case reflect.TypeFor[v1.JSON]():
		return
	case reflect.TypeFor[v1.JSONSchemaPropsOrArray](), reflect.TypeFor[v1.JSONSchemaPropsOrBool](),
		reflect.TypeFor[v1.JSONSchemaPropsOrStringArray]():
		t = reflect.TypeFor[schema.Props]()
		place.field = place.field.Child(schema.Each)
	case reflect.TypeFor[version]():
		place.version, _ = object["name"].(string)
	}
	switch t.Kind() {
	case reflect.Slice:
		for i, item := range list {
			keys.take(item, t.Elem(), into(i))
		}
	case reflect.Map:
		for name, item := range object {
			below := into(name)
			below.field = place.field.Child(name)
			keys.take(item, t.Elem(), below)
		}
	case reflect.Struct:
		for name, item := range object {
			if fieldType := fieldTypes(t)[name]; fieldType != nil {
				keys.take(item, fieldType, into(name))
			} else {
				keys.add(into(name), item)
				delete(object, name)
			}
		}
	default:
	}
}

func (keys foreignKeys) add(key foreignKey, value any) {
	id := text([]any{key.version, slices.DeleteFunc(slices.Clone(key.at), func(step any) bool {
		_, isIndex := step.(int)
		return isIndex
	})})
	// Several entries of one list can have the key.
	key.value = text(value)
	if keys[id].value != "" {
		key.value = keys[id].value + ", " + key.value
	}
	keys[id] = key
}

func foreignChanges(old, crd *schema.Unrolled, before, after foreignKeys) []*subject {
	var subjects []*subject
	for _, id := range keysOf(before, after) {
		was, is := before[id], after[id]
		if was.value == is.value {
			continue
		}
		key := is
		if is.value == "" {
			key = was
		}
		e := unknownKeyword(key.field, "", transition(text(key.at[len(key.at)-1]), was.value, is.value))
		e.position = crd.Position(key.at...)
		s := newOutline(old, crd, key.version)
		s.pair.add(e)
		subjects = append(subjects, s)
	}
	return subjects
}
