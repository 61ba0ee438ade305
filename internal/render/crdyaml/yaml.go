package crdyaml

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// yamlWriter writes block YAML with sorted keys, straight from the graph. The YAML libraries take longer to encode a
// large bundle than crdpatch takes for its whole run.
type yamlWriter struct {
	out []byte
	// lineStart is where in out the current line begins.
	lineStart int
	styles    map[string]style
	// keywords holds the decoded values of each distinct set of keywords.
	keywords map[*schema.Keywords][]member
}

type member struct {
	key   string
	value any
}

func newYAMLWriter(capacity int) *yamlWriter {
	return &yamlWriter{
		out: make([]byte, 0, capacity), keywords: map[*schema.Keywords][]member{}, styles: map[string]style{},
	}
}

// decodeJSON is for JSON that crdpatch itself has encoded.
func decodeJSON(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		panic(err)
	}
	return value
}

// members appends the entries of an object in order. It appends nothing for any other value.
func (w *yamlWriter) members(to []member, value any) []member {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			to = append(to, member{key, value[key]})
		}
	case properties:
		for _, field := range value.Fields {
			to = append(to, member{field.Name, field.Node})
		}
	case *schema.Node:
		own, ok := w.keywords[value.Keywords]
		if !ok {
			own = w.members(nil, decodeJSON(value.JSON()))
			w.keywords[value.Keywords] = own
		}
		to = append(to, own...)
		if value.Description != "" {
			to = append(to, member{"description", &value.Description})
		}
		if len(value.Fields) > 0 {
			to = append(to, member{"properties", properties{value}})
		}
		if value.Elem != nil {
			to = append(to, member{value.ElemKeyword(), value.Elem})
		}
	}
	slices.SortStableFunc(to, func(a, b member) int { return compareKeys(a.key, b.key) })
	return to
}

// properties stands for the fields of a node.
type properties struct{ *schema.Node }

func (w *yamlWriter) newLine(indent int) {
	const spaces = "                                                                "
	w.out = append(w.out, '\n')
	w.lineStart = len(w.out)
	for ; indent > 0; indent -= len(spaces) {
		w.out = append(w.out, spaces[:min(indent, len(spaces))]...)
	}
}

// document writes an object at the start of a line.
func (w *yamlWriter) document(object any) {
	w.lineStart = len(w.out)
	w.object(w.members(nil, object), 0)
	w.out = append(w.out, '\n')
}

// longestKey is below the 1,024 characters within which a YAML reader looks for the colon.
const longestKey = 128

func (w *yamlWriter) object(members []member, indent int) {
	for i, m := range members {
		if i > 0 {
			w.newLine(indent)
		}
		if len(m.key) > longestKey {
			w.out = append(w.out, "? "+oneLine(m.key)...)
			w.newLine(indent)
		} else {
			w.out = append(w.out, quoted(m.key, w.styleOf(m.key))...)
		}
		w.out = append(w.out, ':')
		w.value(m.value, indent, afterKey)
	}
}

// lead is what stands before a value.
type lead int8

const (
	afterKey lead = iota
	afterDash
)

// value writes what follows a key or a dash, which is at indent.
func (w *yamlWriter) value(value any, indent int, after lead) {
	start := func(indent int) {
		if after == afterDash {
			w.out = append(w.out, ' ')
		} else {
			w.newLine(indent)
		}
	}
	switch value := value.(type) {
	case *string:
		w.text(*value, indent+2)
	case string:
		w.text(value, indent+2)
	case json.Number:
		w.out = append(append(w.out, ' '), yamlNumber(string(value))...)
	case bool:
		w.out = strconv.AppendBool(append(w.out, ' '), value)
	case nil:
		w.out = append(w.out, " null"...)
	case []any:
		if len(value) == 0 {
			w.out = append(w.out, " []"...)
		}
		if after == afterDash {
			indent += 2
		}
		for i, item := range value {
			if i == 0 {
				start(indent)
			} else {
				w.newLine(indent)
			}
			w.out = append(w.out, '-')
			w.value(item, indent, afterDash)
		}
	default:
		var buffer [8]member
		if members := w.members(buffer[:0], value); len(members) == 0 {
			w.out = append(w.out, " {}"...)
		} else {
			start(indent + 2)
			w.object(members, indent+2)
		}
	}
}

// yamlNumber adds the dot without which YAML 1.1 reads 1e+21 as a string.
func yamlNumber(number string) string {
	mantissa, exponent, found := strings.Cut(strings.ToLower(number), "e")
	if !found {
		return number
	}
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if exponent[0] != '-' && exponent[0] != '+' {
		exponent = "+" + exponent
	}
	return mantissa + "e" + exponent
}
