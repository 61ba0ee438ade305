package render

import (
	"bytes"
	"os"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/render/helm"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// readDefinitions returns the CRDs in a file. What cannot be read has none to lose.
func readDefinitions(path string, data []byte) []output.Definition {
	var definitions []output.Definition
	for _, part := range splitDocuments(asYAML(data)) {
		if !bytes.Contains(part, []byte("CustomResourceDefinition")) {
			continue
		}
		documents, _ := yamldoc.ParseSchemas(path, part)
		for _, d := range documents {
			if !bundle.IsCRD(d) {
				continue
			}
			definition := output.Definition{
				Group: d.Text("spec", "group"), Kind: d.Text("spec", "names", "kind"),
				Plural: d.Text("spec", "names", "plural"),
				Stamp:  output.ParseStamp(leadingComments(part)), Text: part,
			}
			for _, version := range d.Items("spec", "versions") {
				definition.Versions = append(definition.Versions, version.Text("name"))
			}
			definitions = append(definitions, definition)
		}
	}
	return definitions
}

// splitDocuments cuts a stream before each "---" and the comments above it.
func splitDocuments(data []byte) [][]byte {
	var parts [][]byte
	start := 0
	contentEnd := 0
	offset := 0
	for line := range bytes.Lines(data) {
		offset += len(line)
		switch {
		case bytes.HasPrefix(line, []byte("---")):
			if contentEnd > start {
				parts = append(parts, data[start:contentEnd])
				start = contentEnd
			}
		case line[0] != '#' && line[0] != '\n':
			contentEnd = offset
		}
	}
	return append(parts, data[start:])
}

func leadingComments(document []byte) []byte {
	end := 0
	for line := range bytes.Lines(document) {
		if line[0] != '#' && line[0] != '\n' && !bytes.HasPrefix(line, []byte("---")) {
			break
		}
		end += len(line)
	}
	return document[:end]
}

func hasOnlyOurDocuments(path string) bool {
	data, err := os.ReadFile(path)
	for _, part := range splitDocuments(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) {
		if output.ParseStamp(leadingComments(part)) == nil {
			return false
		}
	}
	return err == nil
}

// asYAML returns a file that may be a Helm template in a form that parses.
func asYAML(data []byte) []byte {
	isTemplate := bytes.Contains(data, []byte("{{")) &&
		(helm.IsTemplate(data) || bytes.Contains(data, []byte(`{{ "{{`)) || bytes.Contains(data, []byte(": {{ .")))
	if isTemplate {
		return helm.WithoutActions(data)
	}
	return data
}

// protectOtherDocuments refuses to replace a file that holds more than CRDs.
func protectOtherDocuments(path string) error {
	data, _ := os.ReadFile(path) // The sweep reports a file that cannot be read.
	for line := range bytes.Lines(data) {
		value, isKind := bytes.CutPrefix(line, []byte("kind:"))
		if isKind && !bytes.Contains(value, []byte("CustomResourceDefinition")) {
			return diag.Usagef("%s holds a %s, which would be lost: move that to a file of its own", path,
				bytes.TrimSpace(value))
		}
	}
	return nil
}
