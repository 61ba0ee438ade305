package yamldoc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	kyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// parseJSON reads the JSON values at the start of text, and returns the offset from which the text is YAML. JSON
// needs a parser of its own: YAML 1.1 has neither its surrogate pairs nor its streams.
func parseJSON(text []byte) (trees []tree, yamlStart int) {
	if !kyaml.IsJSONBuffer(text) {
		return nil, 0
	}
	p := jsonParser{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1, column: 1}
	p.decoder.UseNumber()
	for p.advance() {
		start := int(p.decoder.InputOffset())
		root, err := p.value(0)
		switch {
		case err == nil:
			trees = append(trees, tree{root: root})
		case len(trees) <= 1:
			// kubectl's rule: only a second value proves that this is not YAML in flow style.
			return trees, start
		default:
			return append(trees,
				tree{problem: &problem{p.line, p.column, CodeSyntax, "invalid JSON: " + err.Error()}}), len(text)
		}
	}
	return trees, len(text)
}

// jsonParser builds the nodes that YAML's parser would, so that both share one conversion.
type jsonParser struct {
	text    []byte
	decoder *json.Decoder
	// offset, line and column are those of the next token.
	offset, line, column int
}

// advance moves the position to the next token, and reports whether there is one.
func (p *jsonParser) advance() bool {
	rest := bytes.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n,:")
	next := len(p.text) - len(rest)
	for ; p.offset < next; p.offset++ {
		if b := p.text[p.offset]; b == '\n' {
			p.line++
			p.column = 1
		} else if utf8.RuneStart(b) {
			p.column++
		}
	}
	return len(rest) > 0
}

func (p *jsonParser) token() (json.Token, error) {
	token, err := p.decoder.Token()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return token, err
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("nested more than %d deep", MaxDepth)
	}
	p.advance()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line, Column: p.column}
	token, err := p.token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case string:
		node.Value = token
		node.Tag = "!!str"
		node.Style = yaml.DoubleQuotedStyle
	case json.Number:
		node.Value = token.String()
		if _, err := token.Float64(); err != nil {
			node.Tag = "!!float" // Untagged, a number out of range would pass as text.
		}
	case bool:
		node.Value = strconv.FormatBool(token)
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for p.decoder.More() {
			child, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		p.advance()
		_, err = p.token()
	}
	return node, err
}
