package gotypes

import (
	"bytes"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"regexp"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// schemaClues are what a large file that is generated, or a dependency's, must contain to matter. The rest, such as
// megabytes of protobuf code, is not parsed.
var schemaClues = []string{
	"\ntype ", "\nconst (", "arshalJSON", "arshalText(", "OpenAPISchema", "+kubebuilder:", "+groupName",
}

const largeFile = 32 << 10

func mattersToSchema(src []byte) bool {
	if len(src) < largeFile || bytes.Count(src, []byte("\nconst ")) > bytes.Count(src, []byte("\nconst _")) {
		return true
	}
	return slices.ContainsFunc(schemaClues, func(clue string) bool { return bytes.Contains(src, []byte(clue)) })
}

func isGenerated(src []byte) bool {
	return bytes.Contains(src[:min(len(src), 4096)], []byte("\n// Code generated "))
}

// parse reads the packages' files, all at once.
func (p *program) parse(pkgs []*goPackage) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	failures := make([][]error, len(pkgs))
	for i, pkg := range pkgs {
		if p.direct != nil && pkg.GoFiles == nil {
			p.direct.listFiles(pkg.Package)
		}
		pkg.Syntax = make([]*ast.File, len(pkg.GoFiles))
		failures[i] = make([]error, len(pkg.GoFiles))
		for j, name := range pkg.GoFiles {
			group.Go(func() error {
				src, err := os.ReadFile(name)
				if err == nil && ((pkg.own || pkg.root) && !isGenerated(src) || mattersToSchema(src)) {
					pkg.Syntax[j], err = parseDeclarations(p.fset, name, src)
				}
				failures[i][j] = err
				return nil
			})
		}
	}
	_ = group.Wait() // Failures are collected, so that all are reported.

	for i, pkg := range pkgs {
		pkg.Syntax = slices.DeleteFunc(pkg.Syntax, func(file *ast.File) bool { return file == nil })
		pkg.unreadable = slices.DeleteFunc(failures[i], func(err error) bool { return err == nil })
		if p.direct != nil {
			p.direct.checkFiles(pkg)
		}
		pkg.indexNames()
		p.parsed = append(p.parsed, pkg)
	}
}

// parseDeclarations passes over the functions and variables that do not parse: they may be half written, or in the
// syntax of a newer Go. With any other error, it returns as much of the file as it could read.
func parseDeclarations(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
	for {
		file, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
		list, ok := errors.AsType[scanner.ErrorList](err)
		if !ok || !blankCodeAt(src, list[0].Pos.Offset) {
			return file, err
		}
	}
}

var (
	// declarationStart relies on gofmt, which indents all else.
	declarationStart = regexp.MustCompile(`(?m)^(?:func|var|type|const|import)\b`)
	declarationEnd   = regexp.MustCompile(`(?m)^(?:[})]+\r?$|//)`)
)

// blankCodeAt overwrites with spaces the function or variable around an offset, and reports whether there was one that
// no schema depends on.
func blankCodeAt(src []byte, offset int) bool {
	start, end := -1, len(src)
	for _, match := range declarationStart.FindAllIndex(src, -1) {
		if match[0] >= offset {
			end = match[0]
			break
		}
		start = match[0]
	}
	if start < 0 {
		return false
	}
	code := src[start:end]
	firstLine, _, _ := bytes.Cut(code, []byte("\n"))
	isCode := bytes.HasPrefix(code, []byte("func")) || bytes.HasPrefix(code, []byte("var"))
	if !isCode || bytes.Contains(firstLine, []byte("arshal")) {
		return false
	}
	// The comments after it belong to the next declaration.
	for _, match := range slices.Backward(declarationEnd.FindAllIndex(code, -1)) {
		if code[match[0]] != '/' {
			code = code[:match[1]]
			break
		}
		code = code[:match[0]]
	}
	for i, c := range code {
		if c != '\n' {
			code[i] = ' '
		}
	}
	return true
}
