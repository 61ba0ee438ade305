package generate

import (
	"encoding/json"
	"errors"
	"go/token"
	"reflect"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crdpatch/crdpatch/pkg/crdpatch"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

const patchPrefix = "+crdpatch:"

// patchOperations returns the fields of [crdpatch.Operations] by their key, so that every operation is a marker too.
func patchOperations() map[string]reflect.StructField {
	operations := map[string]reflect.StructField{}
	for field := range reflect.TypeFor[crdpatch.Operations]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		operations[key] = field
	}
	return operations
}

// parsePatchMarker reads +crdpatch:open, +crdpatch:depth=3, +crdpatch:optional=a;b or +crdpatch:set={maxItems: 3}.
// An unknown operation gives no operations: lintMarkers reports it.
func parsePatchMarker(text string) (crdpatch.Operations, error) {
	var operations crdpatch.Operations
	key, value, hasValue := strings.Cut(strings.TrimPrefix(text, patchPrefix), "=")
	field, known := patchOperations()[key]
	if !known {
		return operations, nil
	}
	var err error
	switch target := reflect.ValueOf(&operations).Elem().FieldByIndex(field.Index).Addr().Interface().(type) {
	case *bool:
		if *target = true; hasValue && value != "true" {
			return operations, errors.New("it takes no value")
		}
	case *string:
		*target = strings.Trim(value, ` "`)
	case *[]string:
		*target = strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(`;,{}[]" `, r) })
		if len(*target) == 0 {
			*target = nil
		}
	default:
		var data []byte
		if data, err = yaml.YAMLToJSONStrict([]byte(value)); err == nil {
			err = json.Unmarshal(data, target)
		}
	}
	if err == nil && reflect.ValueOf(operations).IsZero() {
		err = errors.New("it needs a value after =")
	}
	return operations, err
}

func (s *markerSet) addPatch(text string, pos token.Pos, at diag.Position) error {
	operations, err := parsePatchMarker(text)
	switch {
	case err != nil || reflect.ValueOf(operations).IsZero():
	case operations.As != "":
		s.standIn = &marker{value: operations.As, pos: pos}
	case operations.Open:
		s.open = true
	default:
		s.patches = append(s.patches, crdpatch.Patch{Operations: operations, At: at})
	}
	return err
}
