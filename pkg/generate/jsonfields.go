package generate

import (
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// jsonField is a field that encoding/json reads and writes.
type jsonField struct {
	*types.Var
	tag  reflect.StructTag
	name string
	// tagged says that the name comes from the tag, omittable that it has omitempty or omitzero, and quoted that it
	// has the string option.
	tagged, omittable, quoted bool
	// behindPointer says that the field is promoted through an embedded pointer, and missing when that is nil.
	behindPointer bool
}

// jsonFields returns the fields of a struct on the wire, and the embedded fields that theirs were promoted through.
// Of fields with one name the shallowest wins, then the only tagged one; if there is no single winner, none appears.
func jsonFields(t *types.Struct) (fields []jsonField, embeddings []*types.Var) {
	type embedding struct {
		*types.Struct
		behindPointer bool
	}
	level := []embedding{{t, false}}
	taken, walked := map[string]bool{}, map[*types.Struct]int{}
	for depth := 1; len(level) > 0; depth++ {
		var next []embedding
		var found []jsonField
		rivals, taggedRivals, copies := map[string]int{}, map[string]int{}, map[*types.Struct]int{}
		for _, outer := range level {
			// A struct that is embedded twice at one depth is its own rival. A third copy changes nothing.
			if copies[outer.Struct]++; copies[outer.Struct] > 2 || walked[outer.Struct] != 0 && walked[outer.Struct] < depth {
				continue
			}
			walked[outer.Struct] = depth
			for i := range outer.NumFields() {
				field, visible := readField(outer.Field(i), reflect.StructTag(outer.Tag(i)))
				if !visible {
					continue
				}
				field.behindPointer = outer.behindPointer
				inner, isStruct := pointee(field.Type()).Underlying().(*types.Struct)
				if !field.Embedded() || !isStruct || field.tagged {
					found = append(found, field)
					if rivals[field.name]++; field.tagged {
						taggedRivals[field.name]++
					}
				} else if copies[outer.Struct] == 1 {
					next = append(next, embedding{inner, outer.behindPointer || pointee(field.Type()) != field.Type()})
					embeddings = append(embeddings, field.Var)
				}
			}
		}
		for _, field := range found {
			if !taken[field.name] && (rivals[field.name] == 1 || field.tagged && taggedRivals[field.name] == 1) {
				fields = append(fields, field)
			}
		}
		for name := range rivals {
			taken[name] = true
		}
		level = next
	}
	return fields, embeddings
}

func readField(v *types.Var, tag reflect.StructTag) (field jsonField, visible bool) {
	_, isStruct := pointee(v.Type()).Underlying().(*types.Struct)
	if tag.Get("json") == "-" || !v.Exported() && (!v.Embedded() || !isStruct) {
		return field, false
	}
	parts := strings.Split(tag.Get("json"), ",")
	field = jsonField{
		Var: v, tag: tag, name: v.Name(), quoted: slices.Contains(parts[1:], "string"),
		omittable: slices.Contains(parts[1:], "omitempty") || slices.Contains(parts[1:], "omitzero"),
	}
	if parts[0] != "" && !strings.ContainsFunc(parts[0], forbiddenInName) {
		field.name, field.tagged = parts[0], true
	}
	return field, true
}

func forbiddenInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
}

func pointee(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
