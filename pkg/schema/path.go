package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Each is the step from a list or a map to its elements.
const Each = "[*]"

// Path leads from a node to one below it. Each step is a field name or [Each].
type Path []string

// Child returns a new path, one step longer.
func (p Path) Child(step string) Path { return append(slices.Clip(p), step) }

// String returns the form that [ParsePath] reads: spec.templates[*].metadata["a.b"].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step == Each:
			text.WriteString(Each)
		case step == "" || strings.ContainsAny(step, `.[]"* `):
			text.WriteString("[" + strconv.Quote(step) + "]")
		case i > 0:
			text.WriteString("." + step)
		default:
			text.WriteString(step)
		}
	}
	return text.String()
}

// ParsePath reads a path. [*], [] and .* all step into a list or a map, and a leading dot is allowed.
func ParsePath(text string) (Path, error) {
	var path Path
	rest := text
	if !strings.HasPrefix(rest, ".") && !strings.HasPrefix(rest, "[") {
		rest = "." + rest
	}
	for rest != "" {
		inside, bracketed := strings.CutPrefix(rest, "[")
		quoted, _ := strconv.QuotedPrefix(inside)
		name, _ := strconv.Unquote(quoted)
		end := 1 + strings.IndexAny(rest[1:]+".", ".[")
		switch {
		case strings.HasPrefix(rest, Each), strings.HasPrefix(rest, "[]"):
			name = Each
			end = strings.Index(rest, "]") + 1
		case bracketed && quoted != "" && strings.HasPrefix(inside[len(quoted):], "]"):
			end = len(quoted) + 2
		case rest[0] != '.' || end == 1:
			return nil, fmt.Errorf(`cannot read the path %q at %q: write .field, [*] for the elements of a list or map, or ["odd.name"]`, text, rest)
		case rest[:end] == ".*":
			name = Each
		default:
			name = rest[1:end]
		}
		path = append(path, name)
		rest = rest[end:]
	}
	return path, nil
}

// At returns the node at the end of path, or nil.
func (n *Node) At(path Path) *Node {
	for _, step := range path {
		n = n.Child(step)
		if n == nil {
			return nil
		}
	}
	return n
}

// EditAt returns a copy of n in which edit has replaced the node at path, which must exist. Other uses of the nodes
// along the path are untouched.
func (n *Node) EditAt(path Path, edit func(*Node) *Node) *Node {
	if len(path) == 0 {
		return edit(n)
	}
	return n.WithChild(path[0], n.Child(path[0]).EditAt(path[1:], edit))
}

// AtValue returns the schema of the value at some keys and indexes of a resource, or nil where the schema does not
// reach.
func (n *Node) AtValue(steps []any) *Node {
	for _, step := range steps {
		key, _ := step.(string)
		n = cmp.Or(n.Child(key), n.Elem)
		if n == nil {
			return nil
		}
	}
	return n
}

// PathOf returns the path to the schema of the value at some keys and indexes, as far as the schema reaches.
func (n *Node) PathOf(steps []any) Path {
	var path Path
	for _, step := range steps {
		key, _ := step.(string)
		if n.Child(key) == nil {
			key = Each
		}
		n = n.Child(key)
		if n == nil {
			break
		}
		path = append(path, key)
	}
	return path
}
