package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// terminalControls are the controls that encoding/json leaves as they are.
var terminalControls = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// jsonFormat is one object, with the findings and the details.
type jsonFormat struct{}

func (jsonFormat) Render(r Result) (Output, error) {
	document := map[string]any{"findings": append(diag.List{}, r.Findings...)}
	maps.Copy(document, r.Details)
	return jsonOutput(document)
}

// jsonOutput returns value indented, and safe to print on a terminal.
func jsonOutput(value any) (Output, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	escaped := terminalControls.ReplaceAllFunc(out.Bytes(), func(control []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(control)[0])
	})
	return Output{Stdout: escaped}, err
}
