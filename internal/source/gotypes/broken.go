package gotypes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

const codeCompile = "go-compile"

func isInvalid(t types.Type) bool { return t == nil || t.Underlying() == types.Typ[types.Invalid] }

// whyUnknown explains why some syntax in a file has no type.
func (p *program) whyUnknown(pkg *goPackage, file *ast.File, syntax ast.Node) diag.Finding {
	for _, ref := range p.namesIn(pkg, file, syntax, func(*ast.Field) bool { return true }) {
		isDeclared := ref.pkg.Types != nil && ref.pkg.Types.Scope().Lookup(ref.name) != nil
		if isDeclared || types.Universe.Lookup(ref.name) != nil {
			continue
		}
		if len(ref.pkg.unreadable) > 0 {
			return p.syntaxFinding(ref.pkg.unreadable[0])
		}
		if ref.pkg != pkg && len(ref.pkg.Errors) > 0 {
			return p.listFinding(ref.pkg)
		}
	}
	for _, err := range pkg.typeErrors {
		// A message that starts with a tab continues the one before.
		if syntax.Pos() <= err.Pos && err.Pos < syntax.End() && !strings.HasPrefix(err.Msg, "\t") {
			return diag.Errorf(p.position(err.Pos), codeCompile, "%s", err.Msg)
		}
	}
	return diag.Errorf(p.position(syntax.Pos()), codeCompile, "the type that is written here does not compile").
		WithHint("run go build on " + pkg.PkgPath + " for the cause")
}

// reportBrokenFiles reports the files of a package that did not parse. Such a file may hide a kind, a field or a
// method.
func (p *program) reportBrokenFiles(pkg *goPackage) {
	for _, err := range pkg.unreadable {
		p.report(p.syntaxFinding(err))
	}
	pkg.unreadable = nil
}

func (p *program) syntaxFinding(err error) diag.Finding {
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return diag.Errorf(p.relative(list[0].Pos), codeCompile, "syntax error: %s", list[0].Msg)
	}
	return diag.Errorf(diag.Position{}, codeCompile, "%v", err)
}

var listPosition = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

// listFinding is what `go list` found wrong with a package, such as a module that is not required.
func (p *program) listFinding(pkg *goPackage) diag.Finding {
	var at token.Position
	if match := listPosition.FindStringSubmatch(pkg.Errors[0].Pos); match != nil {
		at.Filename = p.listedFile(match[1])
		at.Line, _ = strconv.Atoi(match[2])
		at.Column, _ = strconv.Atoi(match[3])
	}
	return diag.Errorf(p.relative(at), codeCompile, "package %s does not load: %s", pkg.ID, pkg.Errors[0].Msg)
}

// listedFile completes a name that `go list` gave from its own working folder, which the loader varies.
func (p *program) listedFile(name string) string {
	tail := string(filepath.Separator) + strings.TrimLeft(name, `./\`)
	for _, pkg := range p.parsed {
		for _, file := range pkg.GoFiles {
			if strings.HasSuffix(file, tail) {
				return file
			}
		}
	}
	return name
}

// CheckGoVersion returns an error if the findings say that code does not compile, and the go command in dir is of a
// newer release than the parser in this program. The code may then be fine.
func CheckGoVersion(ctx context.Context, dir string, findings diag.List) error {
	if !slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Code == codeCompile }) {
		return nil
	}
	cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	cmd.Dir = cmp.Or(dir, ".")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("running go env: %w", err)
	}
	installed := languageOf(string(out))
	built := languageOf(runtime.Version())
	if built != "" && version.Compare(installed, built) > 0 {
		return fmt.Errorf("this crdpatch was built with %s and cannot read the code of %s: rebuild it with go install, or get a newer release",
			built, installed)
	}
	return nil
}

var goRelease = regexp.MustCompile(`go1\.\d+`)

// languageOf also reads the names of development builds.
func languageOf(toolchain string) string { return goRelease.FindString(toolchain) }
