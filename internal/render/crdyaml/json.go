package crdyaml

import (
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// JSON returns a CRD as one line of JSON that a YAML reader reads alike.
func JSON(crd *schema.Unrolled) []byte {
	w := jsonWriter{newYAMLWriter(0), map[string][]byte{}}
	w.value(document(crd))
	return append(w.out, '\n')
}

// jsonWriter takes the members of each object from a yamlWriter.
type jsonWriter struct {
	*yamlWriter
	quoted map[string][]byte
}

// notYAML matches what JSON may hold raw, and YAML may not.
var notYAML = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

func (w jsonWriter) value(value any) {
	switch value := value.(type) {
	case *string:
		w.value(*value)
	case string:
		if w.quoted[value] == nil {
			quoted, _ := json.Marshal(value) // A string has an encoding.
			w.quoted[value] = notYAML.ReplaceAllFunc(quoted, func(raw []byte) []byte {
				return fmt.Appendf(nil, `\u%04x`, []rune(string(raw))[0])
			})
		}
		w.out = append(w.out, w.quoted[value]...)
	case json.Number, bool:
		w.out = fmt.Append(w.out, value)
	case nil:
		w.out = append(w.out, "null"...)
	case []any:
		w.out = append(w.out, '[')
		for i, item := range value {
			w.out = append(w.out, ","[:min(i, 1)]...)
			w.value(item)
		}
		w.out = append(w.out, ']')
	default:
		var buffer [8]member
		w.out = append(w.out, '{')
		for i, m := range w.members(buffer[:0], value) {
			w.out = append(w.out, ","[:min(i, 1)]...)
			w.value(m.key)
			w.out = append(w.out, ':')
			w.value(m.value)
		}
		w.out = append(w.out, '}')
	}
}
