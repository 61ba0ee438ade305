package adopt

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdpatch/crdpatch/internal/config"
)

// jsonText returns the JSON of one of our own types, which always has one.
func jsonText(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func sameJSON(a, b any) bool { return jsonText(a) == jsonText(b) }

// canonical returns JSON in one spelling, or "" for none.
func canonical(raw []byte) string {
	var value any
	if json.Unmarshal(raw, &value) != nil {
		return ""
	}
	return jsonText(value)
}

// overlay sets in base, a pointer, what more sets. Both are of one type.
func overlay(base, more any) { _ = json.Unmarshal([]byte(jsonText(more)), base) }

// listed returns "a, b and c".
func listed(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

// encode returns a configuration as a person would write it.
func encode(cfg *config.Config) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(jsonText(cfg)), &document); err != nil {
		return nil, err
	}
	root := document.Content[0]
	restyle(root, 0)
	root.Style = 0
	for i := 0; i < len(root.Content); i += 2 {
		if key := root.Content[i].Value; key == "patches" || key == "waivers" || key == "bundles" {
			root.Content[i+1].Style = 0
		}
		if root.Content[i].Value == "patches" {
			for _, patch := range root.Content[i+1].Content {
				patch.Style = 0
			}
		}
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return text.Bytes(), err
}

// mayBeNoString matches the plain scalars that YAML 1.1 and the encoder's YAML 1.2 may read differently.
var mayBeNoString = regexp.MustCompile(`(?i)^(y|yes|n|no|on|off|=|<<|[-+.]?[0-9].*)$`)

// restyle keeps the flow style of JSON only for what fits on a line, and returns the width of n in that style.
func restyle(n *yaml.Node, depth int) int {
	const line = 80
	if n.Kind == yaml.ScalarNode {
		if !mayBeNoString.MatchString(n.Value) {
			n.Style = 0
		}
		if strings.Contains(n.Value, "\n") {
			return line
		}
		return len(n.Value)
	}
	width := 0
	for _, child := range n.Content {
		width += restyle(child, depth+1) + len(", ")
	}
	if width+2*depth > line {
		n.Style = 0
	}
	return width
}
