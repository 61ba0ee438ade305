package yamldoc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// ReadOutlines is [ReadSchemas] for a reader that needs the names of many CRDs and the schemas of few. A document may
// lack its schemas, and then its lines are not those of the file: [Document.Whole] has both.
func ReadOutlines(ctx context.Context, paths []string, stdin io.Reader) ([]*Document, diag.List, error) {
	files, err := Files(paths)
	if err != nil || slices.Contains(files, Stdin) {
		return ReadSchemas(ctx, paths, stdin)
	}
	shared := newBlocks()
	documents := make([][]*Document, len(files))
	findings := make([]diag.List, len(files))
	err = parallel.Each(ctx, "reading files", len(files), func(i int) error {
		documents[i] = readOutline(files[i], shared)
		if documents[i] == nil {
			documents[i], findings[i] = readFile(files[i], nil, shared)
		}
		return nil
	})
	return slices.Concat(documents...), slices.Concat(findings...), err
}

// Whole returns the document with all its parts. It is nil if there are errors.
func (d *Document) Whole() (*Document, diag.List) {
	if d.whole == nil {
		return d, nil
	}
	return d.whole()
}

// buffers spare the memory of a large bundle from being touched once and thrown away.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// readOutline returns nil if the file is better read whole.
func readOutline(path string, shared *blocks) []*Document {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > MaxBytes {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(data)
	data.Reset()
	if _, err := data.ReadFrom(file); err != nil {
		return nil
	}
	text := withoutSchemas(data.Bytes(), func(number int, _ []byte) []byte { return fmt.Appendf(nil, " %d\n", number) })
	if len(text) == data.Len() {
		return nil
	}
	documents, findings := Parse(path, text)
	if len(findings) > 0 {
		return nil
	}
	for i, d := range documents {
		d.whole = func() (*Document, diag.List) { return readWhole(d, i, shared) }
	}
	return documents
}

// readWhole reads the file of an outline again, with only its schemas. index is its place among the documents.
func readWhole(outline *Document, index int, shared *blocks) (*Document, diag.List) {
	data, err := os.ReadFile(outline.File)
	if err != nil {
		return nil, unreadable(outline.File, err)
	}
	var own []any
	for _, version := range outline.Items("spec", "versions") {
		own = append(own, version.At("schema", schemaKey))
	}
	documents, findings := parse(outline.File, withoutSchemas(data, func(number int, block []byte) []byte {
		if slices.ContainsFunc(own, func(value any) bool { return value == any(int64(number)) }) {
			return block
		}
		return bytes.Repeat([]byte("\n"), bytes.Count(block, []byte("\n")))
	}), shared)
	if findings.HasErrors() {
		// Such as an alias of an anchor in another's schema.
		documents, findings = parse(outline.File, data, shared)
	}
	switch {
	case findings.HasErrors():
		return nil, findings
	case index >= len(documents):
		return nil, unreadable(outline.File, errors.New("it changed while it was read"))
	}
	return documents[index], findings
}

const schemaKey = "openAPIV3Schema"

// withoutSchemas replaces what follows each schemaKey that is alone on its line. It takes any text as block YAML: where
// that is wrong, the result does not parse.
func withoutSchemas(text []byte, replace func(number int, block []byte) []byte) []byte {
	var out []byte
	for number := 0; ; number++ {
		at := bytes.Index(text, []byte(schemaKey+":"))
		if at < 0 {
			return append(out, text...)
		}
		indent := text[bytes.LastIndexByte(text[:at], '\n')+1 : at]
		at += len(schemaKey + ":")
		out = append(out, text[:at]...)
		text = text[at:]
		endsLine := bytes.HasPrefix(text, []byte("\n")) || bytes.HasPrefix(text, []byte("\r\n"))
		if !endsLine || len(bytes.Trim(indent, " ")) > 0 {
			continue
		}
		deeper := bytes.Repeat([]byte(" "), len(indent)+1)
		end := 0
		for line := range bytes.Lines(text) {
			if !bytes.HasPrefix(line, deeper) && len(bytes.TrimSpace(line)) > 0 {
				break
			}
			end += len(line)
		}
		out = append(out, replace(number, text[:end])...)
		text = text[end:]
	}
}
