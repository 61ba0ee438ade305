package schema

import (
	"encoding/binary"
	"hash/maphash"
	"unicode/utf8"
)

// Huge is where sizes stop counting: a shared graph can stand for more bytes than an integer holds.
const Huge = 1 << 50

// The API server's limits on a CRD, in bytes of JSON.
const (
	// AnnotationLimit bounds the annotations, in one of which plain `kubectl apply` stores the whole CRD.
	AnnotationLimit = 262_144
	// EtcdLimit bounds the stored object.
	EtcdLimit = 1_572_864
	// RequestLimit bounds every request.
	RequestLimit = 3_145_728
)

// OwnSize returns the bytes of n's JSON without its description and its children's schemas.
func OwnSize(n *Node) int {
	// Every entry is counted with a comma after it, which for the last one stands for the closing brace.
	size := len(n.JSON())
	if size == len("{}") && (n.Description != "" || len(n.Fields) > 0 || n.Elem != nil) {
		size = len("{")
	}
	if len(n.Fields) > 0 {
		size += len(`"properties":{,`)
		for i := range n.Fields {
			size += quotedSize(n.Fields[i].Name) + len(":,")
		}
	}
	if n.Elem != nil {
		size += len(n.ElemKeyword()) + len(`"":,`)
	}
	return size
}

// TextSize returns the bytes that a description adds to a node's JSON.
func TextSize(description string) int {
	if description == "" {
		return 0
	}
	return len(`"description":,`) + quotedSize(description)
}

// ElemKeyword returns the keyword under which n's Elem is written.
func (n *Node) ElemKeyword() string {
	if n.Type == Array {
		return "items"
	}
	return "additionalProperties"
}

// TextSizer returns a function that gives the bytes of a subtree's JSON, at most [Huge].
func TextSizer() func(*Node) int {
	return sizer(func(n *Node) int { return OwnSize(n) + TextSize(n.Description) })
}

// BareSizer is [TextSizer] without the descriptions.
func BareSizer() func(*Node) int { return sizer(OwnSize) }

func sizer(ownSize func(*Node) int) func(*Node) int {
	return Memo(func(n *Node, sizeOf func(*Node) int) int {
		size := ownSize(n)
		for _, child := range n.Children() {
			size = min(size+sizeOf(child), Huge)
		}
		return size
	})
}

// quotedSize is len(json.Marshal(text)) without the allocation.
func quotedSize(text string) int {
	size := len(`""`)
	for i, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t' || r == '\b' || r == '\f':
			size += len(`\n`)
		case r < ' ' || r == '<' || r == '>' || r == '&' || r == '\u2028' || r == '\u2029':
			size += len(`\u0000`)
		case r < utf8.RuneSelf:
			size++
		default:
			_, width := utf8.DecodeRuneInString(text[i:])
			if width == 1 {
				width = len(`\ufffd`)
			}
			size += width
		}
	}
	return size
}

var digestSeed = maphash.MakeSeed()

// Digester returns a function that gives equal numbers to subtrees that differ only in their descriptions. The numbers
// differ from run to run.
func Digester() func(*Node) uint64 { return digester(func(n *Node) []byte { return n.JSON() }) }

// ShapeDigester is a [Digester] that compares only field names and JSON types.
func ShapeDigester() func(*Node) uint64 {
	return digester(func(n *Node) []byte { return []byte(n.Type) })
}

func digester(own func(*Node) []byte) func(*Node) uint64 {
	return Memo(func(n *Node, digestOf func(*Node) uint64) uint64 {
		data := append(make([]byte, 0, 256), own(n)...)
		for step, child := range n.Children() {
			data = binary.LittleEndian.AppendUint64(append(data, step...), digestOf(child))
		}
		return maphash.Bytes(digestSeed, data)
	})
}

// NodeCounter returns a function that counts the schemas at and below a node, as a CRD would spell them out.
func NodeCounter() func(*Node) int {
	return Memo(func(n *Node, count func(*Node) int) int {
		nodes := 1
		for _, child := range n.Children() {
			nodes = min(nodes+count(child), Huge)
		}
		return nodes
	})
}
