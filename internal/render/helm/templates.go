package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

const escapedBraces = `{{ "{{" }}`

// Template returns a CRD's YAML as a template of the user's own chart. The CRD must be from [ForRelease], and the
// condition may be "".
func Template(document []byte, condition string) []byte {
	text := strings.NewReplacer(
		// Longer runs first, so that no brace is left to join that of an action.
		"{{{", `{{ "{{{" }}`,
		"{{", escapedBraces,
		" "+releaseNamespace+"\n", " {{ .Release.Namespace | quote }}\n",
		releaseNamespace, "{{ .Release.Namespace }}",
	).Replace(string(document))
	if condition != "" {
		text = "{{- if " + condition + " }}\n" + text + "{{ end -}}\n"
	}
	return []byte(text)
}

var (
	actionLine = regexp.MustCompile(`(?m)^ *\{\{(-|\s*(if|else|end|with|range)\b).*\}\} *\n`)
	action     = regexp.MustCompile(`\{\{.*?\}\}`)
)

// WithoutActions makes a template readable as YAML, for the names of the CRDs and versions in it.
func WithoutActions(template []byte) []byte {
	return action.ReplaceAll(actionLine.ReplaceAll(template, nil), []byte("x"))
}

// IsTemplate reports whether a file has a line that is an action, as YAML never has.
func IsTemplate(data []byte) bool { return actionLine.Match(data) }

// CheckSize returns an error if templates alone are too large for a release, which holds each twice: as base64, and as
// the text that it renders.
func CheckSize(templates map[string][]byte) error {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	encoder := json.NewEncoder(packer)
	err := encoder.Encode(templates)
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		err = errors.Join(err, encoder.Encode(string(templates[name])))
	}
	if err := errors.Join(err, packer.Close()); err != nil || packed.Len() <= room {
		return err
	}
	return fmt.Errorf("its templates take %s bytes of Helm's release Secret, which has room for %s",
		diag.Number(packed.Len()), diag.Number(room))
}
