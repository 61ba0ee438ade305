package jsonschema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/render/catalog"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// encode is for values that have an encoding: text, and keywords that came from JSON.
func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// encoder returns members of a JSON object, each set encoded once however many nodes and files have it.
type encoder struct {
	byKeywords map[keywordsKey]string
	byText     map[string]string
}

type keywordsKey struct {
	*schema.Keywords
	hasElem bool
}

func newEncoder() *encoder { return &encoder{map[keywordsKey]string{}, map[string]string{}} }

func (e *encoder) constraints(n *schema.Node) string {
	key := keywordsKey{n.Keywords, n.Elem != nil}
	members, ok := e.byKeywords[key]
	if !ok {
		object := encode(keywordsOf(n))
		members = object[1 : len(object)-1]
		e.byKeywords[key] = members
	}
	return members
}

// annotations are what editors also show beside a $ref.
func (e *encoder) annotations(n *schema.Node) string {
	text := n.Documentation()
	members, ok := e.byText[text]
	if !ok && text != "" {
		// An editor starts a paragraph at each line feed.
		members = `"description":` + encode(strings.Join(schema.Paragraphs(text), "\n"))
		e.byText[text] = members
	}
	if n.Default != nil {
		return join(members, `"default":`+encode(n.Default))
	}
	return members
}

func join(members ...string) string {
	return strings.Join(slices.DeleteFunc(members, func(m string) bool { return m == "" }), ",")
}

// writer writes one file, with a line for each field: a small change to the API gives a small diff.
type writer struct {
	*encoder
	types *catalog.Types
	out   []byte
}

func (s *Schemas) newWriter(comment string, kinds ...*schema.CRD) *writer {
	w := &writer{encoder: s.encoder, types: s.catalog.Types(kinds...)}
	w.out = make([]byte, 0, 2048*len(w.types.All))
	w.write("{\n", `  "$comment": `, encode(comment), ",\n", `  "$schema": "http://json-schema.org/draft-07/schema#",`,
		"\n")
	return w
}

func (w *writer) write(texts ...string) {
	for _, text := range texts {
		w.out = append(w.out, text...)
	}
}

func (w *writer) refTo(n *schema.Node) string { return "#/definitions/" + w.types.Of(n).Name }

func (w *writer) isRecursive(root *schema.Node) bool {
	return slices.ContainsFunc(w.types.All, func(t *catalog.Type) bool {
		return slices.ContainsFunc(t.Node.Fields, func(f schema.Field) bool {
			return w.types.Of(f.Node.Core()) == w.types.Of(root)
		})
	})
}

// definitions ends the file.
func (w *writer) definitions(wanted func(*catalog.Type) bool) {
	w.write(",\n", `  "definitions": {`)
	separator := "\n"
	for _, t := range slices.SortedFunc(slices.Values(w.types.All), func(a, b *catalog.Type) int {
		return strings.Compare(a.Name, b.Name)
	}) {
		if wanted(t) {
			w.write(separator, `    "`, t.Name, `": {`, "\n")
			w.definition(t, "      ")
			w.write("\n    }")
			separator = ",\n"
		}
	}
	w.write("\n  }\n}\n")
}

func (w *writer) definition(t *catalog.Type, indent string) {
	n := t.Node
	w.write(indent, join(`"title":`+encode(t.Title), w.constraints(n), w.elem(n)))
	separator := ",\n" + indent + `"properties": {` + "\n"
	for _, field := range n.Fields {
		w.write(separator, indent, "  ", encode(field.Name), ": ", w.use(field.Node))
		separator = ",\n"
	}
	if len(n.Fields) > 0 {
		w.write("\n", indent, "}")
	}
}

// use inlines all but the types, since draft-07 ignores constraints beside a $ref.
func (w *writer) use(n *schema.Node) string {
	if w.types.Of(n) != nil {
		return "{" + join(w.annotations(n), `"$ref":"`+w.refTo(n)+`"`) + "}"
	}
	return "{" + join(w.annotations(n), w.constraints(n), w.elem(n)) + "}"
}

func (w *writer) elem(n *schema.Node) string {
	if n.Elem == nil {
		return ""
	}
	return `"` + n.ElemKeyword() + `":` + w.use(n.Elem)
}
