package gotypes

import (
	"encoding/json"
	"errors"
	"go/ast"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

const patchPrefix = "+crdpatch:"

// patchOperations returns the fields of [patches.Operations] by their key, so that every operation is a marker too.
func patchOperations() map[string]reflect.StructField {
	operations := map[string]reflect.StructField{}
	for field := range reflect.TypeFor[patches.Operations]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		operations[key] = field
	}
	return operations
}

// parsePatchMarker reads +crdpatch:open, +crdpatch:depth=3, +crdpatch:optional=a;b or +crdpatch:set={maxItems: 3}.
// An unknown operation gives no operations: lintMarkers reports it.
func parsePatchMarker(text string) (patches.Operations, error) {
	var operations patches.Operations
	key, value, hasValue := strings.Cut(strings.TrimPrefix(text, patchPrefix), "=")
	field, known := patchOperations()[key]
	if !known {
		return operations, nil
	}
	var err error
	switch target := reflect.ValueOf(&operations).Elem().FieldByIndex(field.Index).Addr().Interface().(type) {
	case *bool:
		*target = true
		if hasValue && value != "true" {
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
		data, err = yaml.YAMLToJSONStrict([]byte(value))
		if err == nil {
			err = json.Unmarshal(data, target)
		}
	}
	if err == nil && reflect.ValueOf(operations).IsZero() {
		err = errors.New("it needs a value after =")
	}
	return operations, err
}

func (s *markerSet) addPatch(text string, at diag.Position) error {
	operations, err := parsePatchMarker(text)
	if err == nil && !reflect.ValueOf(operations).IsZero() {
		s.patches = append(s.patches, patches.Patch{Operations: operations, At: at})
	}
	return err
}

// markerPatches turns the +crdpatch: markers of the parsed packages into patches that select their declarations. Those
// of fields come last, and so override those of their types.
func (b *builder) markerPatches() []patches.Patch {
	var ofTypes, ofFields []patches.Patch
	for _, d := range b.declarationsWithPatches() {
		for _, patch := range b.markersOf(d).patches {
			patch, err := b.withStandIn(patch, d.pkg)
			name := d.pkg.PkgPath + "." + d.label
			switch {
			case err != nil && d.pkg.own:
				b.report(diag.Errorf(patch.At, "marker-invalid", "%s: +crdpatch:%v", d.label, err))
			case err != nil:
			case d.spec != nil:
				patch.Type = name
				ofTypes = append(ofTypes, patch)
			default:
				patch.Field = name
				ofFields = append(ofFields, patch)
			}
		}
	}
	return append(ofTypes, ofFields...)
}

func (b *builder) declarationsWithPatches() []*declaration {
	isPatch := func(comment *ast.Comment) bool { return strings.HasPrefix(markerText(comment), patchPrefix) }
	var found []*declaration
	for _, pkg := range slices.SortedFunc(slices.Values(b.parsed), byImportPath) {
		for _, file := range pkg.Syntax {
			for _, group := range file.Comments {
				if !slices.ContainsFunc(group.List, isPatch) {
					continue
				}
				if d := pkg.indexed().owners[group]; d != nil && !slices.Contains(found, d) {
					found = append(found, d)
				}
			}
		}
	}
	return found
}
