package yamldoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"
	kubectlyaml "sigs.k8s.io/yaml"
)

// parseYAML reads the documents in text from an offset on. Like kubectl it first cuts the text at each "---", so
// that no mistake reaches beyond its own document.
func parseYAML(text []byte, start int) []tree {
	if start == len(text) {
		return nil
	}
	text = withLastLineEnded(text)
	line := lineAt(text, start)
	trees := []tree{{linesBefore: line - 1}}
	sources := [][]byte{nil}
	end := start
	for content := range bytes.Lines(text[start:]) {
		end += len(content)
		if rest, isSeparator := bytes.CutPrefix(content, []byte("---")); isSeparator {
			next := tree{linesBefore: line}
			rest = bytes.TrimSpace(rest)
			if len(rest) > 0 && rest[0] != '#' {
				next.problem = &problem{code: CodeSyntax, message: `only a comment may follow "---" on its line`}
			}
			trees = append(trees, next)
			sources = append(sources, nil)
			start = end
		}
		sources[len(sources)-1] = text[start:end]
		line++
	}

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, source := range sources {
		if t := &trees[i]; t.problem == nil && len(source) > 0 {
			parse := func() error {
				t.root, t.problem = parseDocument(source)
				return nil
			}
			// A new goroutine must grow its stack, which for a small document takes as long as the parse.
			if i == len(sources)-1 || !group.TryGo(parse) {
				_ = parse()
			}
		}
	}
	_ = group.Wait() // Problems are in the trees.
	return trees
}

// withLastLineEnded does as kubectl, which shows in a block scalar.
func withLastLineEnded(text []byte) []byte {
	if !bytes.HasSuffix(text, []byte("\n")) {
		return append(text, '\n')
	}
	return text
}

// parseDocument returns the root of the one document in source, or nil if it has only comments.
func parseDocument(source []byte) (*yaml.Node, *problem) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	var document, another yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, syntaxProblem(source, err)
	}
	// kubectl drops in silence what follows a complete document, such as a key to the left of the first one.
	if err := decoder.Decode(&another); !errors.Is(err, io.EOF) {
		line := another.Line
		if err != nil {
			line, _ = splitError(err)
			line++
		}
		return nil, &problem{
			line: line, code: CodeSyntax,
			message: `text follows the end of the document: check the indentation, or add a line "---"`,
		}
	}
	return document.Content[0], nil
}

// grammarErrors are those for which the library names the start of the enclosing map or list, counting from 0.
var grammarErrors = []string{
	"did not find expected key", "did not find expected '-' indicator", "did not find expected node content",
	"did not find expected ',' or ']'", "did not find expected ',' or '}'", "did not find expected <document start>",
}

// syntaxProblem finds the line of a parser's error, which the library often leaves out or misplaces.
func syntaxProblem(source []byte, err error) *problem {
	line, message := splitError(err)
	switch {
	case strings.HasPrefix(message, "exceeded max depth"):
		return tooDeep(max(line, 1), 0)
	case slices.Contains(grammarErrors, message):
		line = kubectlLine(source) + 1
	case strings.HasPrefix(message, "found a tab character"):
		line = kubectlLine(source)
	case strings.HasPrefix(message, "unknown anchor '"):
		line = lineAt(source, bytes.Index(source, []byte("*"+strings.Split(message, "'")[1])))
	case strings.HasPrefix(message, "control characters"), strings.Contains(message, "UTF-8"):
		line = lineAt(source, bytes.IndexFunc(source, func(r rune) bool {
			return r == utf8.RuneError || unicode.IsControl(r) && !strings.ContainsRune("\t\r\n", r)
		}))
	}
	line = min(max(line, 1), lineAt(source, len(source)-1))
	return &problem{line: line, code: CodeSyntax, message: "invalid YAML: " + message + likelyCause(source, line)}
}

// likelyCause names what is hard to see on a line, or on the one above, and what the parser's words do not tell.
func likelyCause(source []byte, line int) string {
	lines := bytes.SplitN(source, []byte("\n"), line+1)
	at := lines[line-1]
	switch indent := at[:len(at)-len(bytes.TrimLeft(at, " \t"))]; {
	case bytes.Contains(indent, []byte("\t")):
		return " (the line is indented with a tab: use spaces)"
	case bytes.HasPrefix(at, []byte("```")):
		return " (remove the Markdown fence)"
	case bytes.Contains(at, []byte("\u00a0")), bytes.Contains(lines[max(line-2, 0)], []byte("\u00a0")):
		return " (there is a no-break space on this line or the one above: use a plain space)"
	}
	return ""
}

// kubectlLine returns the line in the error of kubectl's older parser, which names the offending token.
func kubectlLine(source []byte) int {
	_, err := kubectlyaml.YAMLToJSON(source)
	line, _ := splitError(err)
	return line
}

var errorPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// splitError takes "yaml: line 3: message" apart. The line is 0 if there is none.
func splitError(err error) (line int, message string) {
	text := fmt.Sprint(err)
	prefix := errorPrefix.FindStringSubmatch(text)
	line, _ = strconv.Atoi(prefix[1])
	return line, text[len(prefix[0]):]
}

// lineAt returns the line of an offset, or 1 for a negative one.
func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:max(offset, 0)], []byte("\n"))
}
