package gotypes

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
	// via holds the embedded fields that it is promoted through.
	via []*types.Var
	// byTag says that the field is embedded by the tag option embed, and not in Go.
	byTag bool
}

// isEmbedded reports whether the entries of the field are written in its place.
func (f jsonField) isEmbedded() bool {
	switch t := pointee(f.Type()).Underlying().(type) {
	case *types.Struct:
		return !f.tagged && (f.Embedded() || f.byTag)
	case *types.Map:
		return !f.tagged && f.byTag
	case *types.Slice:
		return !f.tagged && f.byTag && isByte(t.Elem())
	}
	return false
}

// jsonFields returns the fields of a struct on the wire, and the embedded fields that theirs were promoted through.
// Of fields with one name the shallowest wins, then the only tagged one; if there is no single winner, none appears.
// enters says which embedded structs give their fields.
func jsonFields(t *types.Struct, enters func(*types.Var) bool) (fields, embeddings []jsonField) {
	type embedding struct {
		*types.Struct
		behindPointer bool
		via           []*types.Var
	}
	level := []embedding{{Struct: t}}
	taken := map[string]bool{}
	walked := map[*types.Struct]int{}
	for depth := 1; len(level) > 0; depth++ {
		var next []embedding
		var found []jsonField
		rivals := map[string]int{}
		taggedRivals := map[string]int{}
		copies := map[*types.Struct]int{}
		for _, outer := range level {
			// A struct that is embedded twice at one depth is its own rival. A third copy changes nothing.
			copies[outer.Struct]++
			if copies[outer.Struct] > 2 || walked[outer.Struct] != 0 && walked[outer.Struct] < depth {
				continue
			}
			walked[outer.Struct] = depth
			for i := range outer.NumFields() {
				field, visible := readField(outer.Field(i), reflect.StructTag(outer.Tag(i)))
				if !visible {
					continue
				}
				field.behindPointer = outer.behindPointer
				field.via = outer.via
				if !field.isEmbedded() {
					found = append(found, field)
					rivals[field.name]++
					if field.tagged {
						taggedRivals[field.name]++
					}
					continue
				}
				if copies[outer.Struct] > 1 {
					continue
				}
				embeddings = append(embeddings, field)
				inner, isStruct := pointee(field.Type()).Underlying().(*types.Struct)
				if isStruct && enters(field.Var) {
					behindPointer := outer.behindPointer || pointee(field.Type()) != field.Type()
					next = append(next, embedding{inner, behindPointer, append(slices.Clip(outer.via), field.Var)})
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
		byTag:     slices.Contains(parts[1:], "embed") && (!v.Embedded() || !isStruct),
	}
	if parts[0] != "" && !strings.ContainsFunc(parts[0], forbiddenInName) {
		field.name = parts[0]
		field.tagged = true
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
