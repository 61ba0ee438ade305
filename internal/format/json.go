package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
)

// terminalControls are the controls that encoding/json leaves as they are.
var terminalControls = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// JSON returns value indented, and safe to print on a terminal.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return terminalControls.ReplaceAllFunc(out.Bytes(), func(control []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(control)[0])
	}), err
}
