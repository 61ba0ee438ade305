package yamldoc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// converter turns the syntax trees of one file into values and their places.
type converter struct {
	// linesAbove counts the lines of the file before the text.
	linesAbove int
	file       string
	findings   diag.List

	// depthAbove counts towards MaxDepth.
	depthAbove  int
	linesBefore int
	// expanding holds the anchors whose aliases are being replaced, and outermostAlias is where that began.
	expanding      map[*yaml.Node]bool
	outermostAlias *yaml.Node
	// aliasValues and aliasBytes count what the file's aliases have repeated so far.
	aliasValues, aliasBytes int
}

func (c *converter) documents(text []byte) (documents []*Document) {
	c.expanding = map[*yaml.Node]bool{}
	trees, yamlStart := parseJSON(text)
	for _, t := range append(trees, parseYAML(text, yamlStart)...) {
		documents = append(documents, c.document(t).flatten()...)
	}
	return documents
}

// document converts t. If it is broken, the document is empty and there is a finding.
func (c *converter) document(t tree) *Document {
	c.linesBefore = c.linesAbove + t.linesBefore
	document := &Document{File: c.file}
	bad := t.problem
	if t.root != nil {
		document.root = c.placeOf(t.root)
		document.Value, document.root.children, bad = c.value(t.root, c.depthAbove)
	}
	if bad != nil {
		c.findings = append(c.findings, diag.Errorf(c.position(bad.line, bad.column), bad.code, "%s", bad.message))
		return &Document{}
	}
	return document
}

func (c *converter) position(line, column int) diag.Position {
	return diag.Position{File: c.file, Line: c.linesBefore + line, Column: column}
}

func (c *converter) placeOf(node *yaml.Node) place {
	return place{line: int32(c.linesBefore + node.Line), column: int32(node.Column)}
}

// value returns the value of node and the places of its entries.
func (c *converter) value(node *yaml.Node, depth int) (any, []place, *problem) {
	if len(c.expanding) > 0 && !c.mayRepeat(node) {
		return nil, nil, tooManyAliases(c.outermostAlias)
	}
	switch {
	case node.Kind == yaml.ScalarNode:
		value, bad := scalar(node)
		return value, nil, bad
	case node.Kind == yaml.AliasNode:
		return c.alias(node, depth)
	case depth >= MaxDepth:
		return nil, nil, tooDeep(node.Line, node.Column)
	case node.Kind == yaml.SequenceNode:
		return c.list(node, depth+1)
	default:
		return c.object(node, depth+1)
	}
}

func (c *converter) alias(node *yaml.Node, depth int) (any, []place, *problem) {
	if c.expanding[node.Alias] {
		return nil, nil, problemAt(node, CodeSyntax, "the anchor %q contains itself", node.Value)
	}
	if len(c.expanding) == 0 {
		c.outermostAlias = node
	}
	c.expanding[node.Alias] = true
	defer delete(c.expanding, node.Alias)
	return c.value(node.Alias, depth)
}

func (c *converter) list(node *yaml.Node, depth int) (any, []place, *problem) {
	items := make([]any, len(node.Content))
	places := make([]place, len(node.Content))
	for i, item := range node.Content {
		var bad *problem
		places[i] = c.placeOf(item)
		items[i], places[i].children, bad = c.value(item, depth)
		if bad != nil {
			return nil, nil, bad
		}
	}
	return items, places, nil
}

func (c *converter) object(node *yaml.Node, depth int) (any, []place, *problem) {
	object := make(map[string]any, len(node.Content)/2)
	places := make([]place, 0, len(node.Content)/2)
	// written holds the keys that are spelt out, as overriding a merged one is no mistake.
	written := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		keyNode := pair[0]
		value, children, bad := c.value(pair[1], depth)
		if bad != nil {
			return nil, nil, bad
		}
		if keyNode.Tag == "!!merge" {
			places, bad = merge(object, places, pair[1], value, children)
			if bad != nil {
				return nil, nil, bad
			}
			continue
		}
		entry := c.placeOf(keyNode)
		entry.key, bad = c.key(keyNode)
		if bad != nil {
			return nil, nil, bad
		}
		if earlier := written[entry.key]; earlier != nil && len(c.expanding) == 0 {
			c.findings = append(c.findings, diag.Warningf(c.position(keyNode.Line, keyNode.Column), CodeDuplicateKey,
				"the key %q replaces the one on line %d", entry.key, c.linesBefore+earlier.Line).
				WithHint("remove one of them"))
		}
		entry.children = children
		object[entry.key] = value
		written[entry.key] = keyNode
		places = append(places, entry)
	}
	return object, places, nil
}

func (c *converter) key(node *yaml.Node) (string, *problem) {
	target := cmp.Or(node.Alias, node)
	if (target != node || len(c.expanding) > 0) && !c.mayRepeat(target) {
		return "", tooManyAliases(node)
	}
	return keyText(target)
}

// mayRepeat counts a node that an alias repeats, and reports whether the file is still within its limits.
func (c *converter) mayRepeat(node *yaml.Node) bool {
	c.aliasValues++
	c.aliasBytes += len(node.Value)
	return c.aliasValues <= MaxAliasValues && c.aliasBytes <= MaxBytes
}

// merge copies the value of a "<<" key into object. In kubectl it overrides the keys above it, against the YAML
// specification.
func merge(object map[string]any, places []place, node *yaml.Node, value any, children []place) ([]place, *problem) {
	sources, isList := value.([]any)
	if !isList || node.Kind == yaml.AliasNode {
		sources = []any{value}
		children = []place{{children: children}}
	}
	for i, source := range slices.Backward(sources) {
		entries, ok := source.(map[string]any)
		if !ok {
			return nil, problemAt(node, CodeSyntax, `"<<" takes a map or a list of maps`)
		}
		maps.Copy(object, entries)
		places = append(places, children[i].children...)
	}
	return places, nil
}

func problemAt(node *yaml.Node, code, format string, args ...any) *problem {
	return &problem{line: node.Line, column: node.Column, code: code, message: fmt.Sprintf(format, args...)}
}

func tooManyAliases(node *yaml.Node) *problem {
	return problemAt(node, CodeLimit, "the file's aliases repeat more than %s values or %s bytes",
		diag.Number(MaxAliasValues), diag.Number(MaxBytes))
}

func tooDeep(line, column int) *problem {
	return &problem{line, column, CodeLimit, "maps and lists are nested more than " + diag.Number(MaxDepth) + " deep"}
}
