package yamldoc

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// resolve returns a scalar as kubectl's YAML 1.1 parser has it.
func resolve(node *yaml.Node) (any, *problem) {
	if node.Style == 0 || node.Tag == "!!bool" {
		switch node.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true":
			return true, nil
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false":
			return false, nil
		}
	}
	if node.Tag == "!!str" || node.Tag == "!!timestamp" {
		return node.Value, nil
	}
	var value any
	if err := node.Decode(&value); err != nil {
		_, message := splitError(err)
		return nil, problemAt(node, CodeSyntax, "invalid YAML: %s", message)
	}
	if text, ok := value.(string); ok {
		// As in JSON, each byte of a !!binary that is not UTF-8 becomes U+FFFD.
		return string([]rune(text)), nil
	}
	return value, nil
}

// scalar returns a scalar as it is after a trip through JSON.
func scalar(node *yaml.Node) (any, *problem) {
	value, bad := resolve(node)
	switch number := value.(type) {
	case int:
		return int64(number), nil
	case uint64:
		return float64(number), nil
	case float64:
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return nil, problemAt(node, CodeSyntax, "JSON has no number %s: put it in quotes if it is text", node.Value)
		}
		if whole, err := strconv.ParseInt(strconv.FormatFloat(number, 'f', -1, 64), 10, 64); err == nil {
			return whole, nil
		}
	}
	return value, bad
}

var specialFloats = strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan")

// keyText returns the JSON key that kubectl makes of a YAML key.
func keyText(node *yaml.Node) (string, *problem) {
	if node.Kind != yaml.ScalarNode {
		return "", problemAt(node, CodeSyntax,
			"a key cannot be a map or a list: put a value that starts with {{ in quotes")
	}
	value, bad := resolve(node)
	if bad != nil {
		return "", bad
	}
	switch key := value.(type) {
	case string:
		return key, nil
	case bool, int, int64:
		return fmt.Sprint(key), nil
	case float64:
		return specialFloats.Replace(strconv.FormatFloat(key, 'g', -1, 32)), nil
	default:
		return "", problemAt(node, CodeSyntax, "the key %q needs quotes", node.Value)
	}
}
