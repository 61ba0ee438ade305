package yamldoc

import (
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The limits on one file. The largest CRDs in use take 10 MB and nest about 150 deep.
const (
	// MaxBytes limits the file, and again the text that its aliases repeat.
	MaxBytes = 64 << 20
	// MaxDepth limits the nesting of maps and lists.
	MaxDepth = 1000
	// MaxAliasValues limits the keys and values that aliases repeat.
	MaxAliasValues = 1_000_000
)

// The codes of this package's findings.
const (
	CodeSyntax       = "syntax"
	CodeDuplicateKey = "duplicate-key"
	CodeLimit        = "input-limit"
	CodeUnreadable   = "unreadable"
)

// tree is the syntax of one document, or why it has none. Its lines count from the start of that document.
type tree struct {
	root        *yaml.Node
	problem     *problem
	linesBefore int
}

// problem is why a document cannot be read.
type problem struct {
	line, column  int
	code, message string
}

// Parse returns the documents in data, without the empty ones and with the items of each List in its place. name is
// the file's name in positions.
func Parse(name string, data []byte) ([]*Document, diag.List) { return parse(name, data, nil) }

// ParseSchemas is to [Parse] as [ReadSchemas] is to [Read].
func ParseSchemas(name string, data []byte) ([]*Document, diag.List) {
	return parse(name, data, newBlocks())
}

// parse reads repeats of the blocks in shared, if that is set, only once.
func parse(name string, data []byte, shared *blocks) ([]*Document, diag.List) {
	if shared != nil && len(data) <= MaxBytes {
		if text, err := decode(data); err == nil {
			if documents, ok := shared.parse(name, text); ok {
				return documents, nil
			}
		}
	}
	return parseAt(name, data, 0)
}

// parseAt takes a part of a file that starts with a document.
func parseAt(name string, data []byte, linesAbove int) ([]*Document, diag.List) {
	file := diag.Position{File: name}
	if len(data) > MaxBytes {
		return nil, diag.List{diag.Errorf(file, CodeLimit, "the file is larger than %s bytes", diag.Number(MaxBytes)).
			WithHint("split it into several files")}
	}
	text, err := decode(data)
	if err != nil {
		// kubectl would put U+FFFD in place of each such byte, and so lose the letter.
		file.Line = linesAbove + lineAt(text, len(text))
		return nil, diag.List{diag.Errorf(file, CodeSyntax, "this line is not UTF-8").
			WithHint("save the file as UTF-8")}
	}
	c := converter{file: name, linesAbove: linesAbove}
	documents := c.documents(text)
	return documents, c.findings
}

// decode returns, with an error, the text before it.
func decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
	return text, err
}
