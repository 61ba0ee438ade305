package gotypes

import (
	"context"
	"encoding/json"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/version"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"
	"sigs.k8s.io/controller-tools/pkg/loader"
)

// directLister is the shortcut around `go list`, which lists every dependency and takes half of a run. It finds a
// package only once an import leads to it. It handles a single module in the module cache, and leaves every doubt to
// `go list`.
type directLister struct {
	context build.Context
	// main is the folder of the main module, and folders has that of each module by its path.
	main, mainPath string
	folders        map[string]string
	found          map[string]*loader.Package
	// doubts says that the result must be thrown away.
	doubts bool
}

// goEnv is what `go env` says.
type goEnv struct {
	GOMOD, GOWORK, GOMODCACHE, GOROOT, GOFLAGS, GOVERSION, GOEXPERIMENT, GOOS, GOARCH string
}

// changesLoading matches the flags that change which files a package has.
var changesLoading = regexp.MustCompile(`-(modfile|overlay|tags|race|msan|asan|compiler)\b|-mod=vendor`)

// newDirectLister returns nil unless the folder is in a module that it can handle.
func newDirectLister(ctx context.Context, dir string, tags []string) *directLister {
	cmd := exec.CommandContext(ctx, "go", "env", "-json",
		"GOMOD", "GOWORK", "GOMODCACHE", "GOROOT", "GOFLAGS", "GOVERSION", "GOEXPERIMENT", "GOOS", "GOARCH")
	cmd.Dir = dir
	out, err := cmd.Output()
	var env goEnv
	if err != nil || json.Unmarshal(out, &env) != nil {
		return nil
	}
	isPlain := (env.GOWORK == "" || env.GOWORK == "off") && env.GOEXPERIMENT == "" &&
		!changesLoading.MatchString(env.GOFLAGS) &&
		languageOf(env.GOVERSION) == languageOf(runtime.Version()) && env.GOOS == runtime.GOOS &&
		env.GOARCH == runtime.GOARCH
	text, err := os.ReadFile(env.GOMOD)
	if !isPlain || err != nil || exists(filepath.Join(filepath.Dir(env.GOMOD), "vendor")) {
		return nil
	}
	// Since Go 1.17, go.mod names the version of every module that provides a package.
	file, err := modfile.Parse(env.GOMOD, text, nil)
	if err != nil || file.Module == nil || file.Go == nil || version.Compare("go"+file.Go.Version, "go1.17") < 0 ||
		len(file.Ignore) > 0 {
		return nil
	}

	l := &directLister{context: build.Default, main: filepath.Dir(env.GOMOD), found: map[string]*loader.Package{}}
	l.context.GOROOT = env.GOROOT
	l.context.BuildTags = tags
	l.context.CgoEnabled = os.Getenv("CGO_ENABLED") == "1"
	l.folders = map[string]string{}
	for _, required := range file.Require {
		isExcluded := slices.ContainsFunc(file.Exclude, func(e *modfile.Exclude) bool { return e.Mod == required.Mod })
		if isExcluded || l.folders[required.Mod.Path] != "" {
			return nil
		}
		l.folders[required.Mod.Path] = l.folderOf(replaced(required.Mod, file.Replace), env.GOMODCACHE)
	}
	l.mainPath = file.Module.Mod.Path
	l.folders[l.mainPath] = l.main
	return l
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// replaced prefers the replacement of one version to that of all.
func replaced(required module.Version, replacements []*modfile.Replace) module.Version {
	result := required
	for _, r := range replacements {
		if r.Old == required {
			return r.New
		}
		if r.Old == (module.Version{Path: required.Path}) {
			result = r.New
		}
	}
	return result
}

func (l *directLister) folderOf(m module.Version, cache string) string {
	switch {
	case m.Version == "" && filepath.IsAbs(m.Path):
		return m.Path
	case m.Version == "":
		return filepath.Join(l.main, m.Path)
	}
	// A name that cannot be escaped leads to no folder.
	escapedPath, _ := module.EscapePath(m.Path)
	escapedVersion, _ := module.EscapeVersion(m.Version)
	return filepath.Join(cache, escapedPath+"@"+escapedVersion)
}

// roots returns the packages in an absolute folder of the main module, or at and below it if it ends in "...".
func (l *directLister) roots(pattern string) []*loader.Package {
	top, isTree := strings.CutSuffix(pattern, string(filepath.Separator)+"...")
	var roots []*loader.Package
	err := filepath.WalkDir(top, func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case dir != top && (!isTree || entry.Name() == "testdata" || entry.Name() == "vendor" ||
			strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		}
		below, err := filepath.Rel(l.main, dir)
		l.doubts = l.doubts || !filepath.IsLocal(below) || l.isOtherModule(dir)
		if pkg := l.packageIn(dir, path.Join(l.mainPath, filepath.ToSlash(below))); pkg != nil {
			roots = append(roots, pkg)
		}
		return err
	})
	l.doubts = l.doubts || err != nil || roots == nil
	return roots
}

// isOtherModule takes a folder below the main module's.
func (l *directLister) isOtherModule(dir string) bool {
	for ; len(dir) > len(l.main); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return true
		}
	}
	return false
}

// imported returns the package of an import path, or nil.
func (l *directLister) imported(importPath string) *loader.Package {
	if pkg, known := l.found[importPath]; known || importPath == "C" {
		return pkg
	}
	var pkg *loader.Package
	for prefix := importPath; pkg == nil && prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if folder, isModule := l.folders[prefix]; isModule {
			dir := filepath.Join(folder, importPath[len(prefix):])
			// A module that is not downloaded could be the one that has the package.
			l.doubts = l.doubts || !exists(folder) || folder == l.main && l.isOtherModule(dir)
			pkg = l.packageIn(dir, importPath)
		}
	}
	for _, standard := range []string{"src", "src/vendor"} {
		if pkg == nil {
			pkg = l.packageIn(filepath.Join(l.context.GOROOT, standard, importPath), importPath)
		}
	}
	l.doubts = l.doubts || pkg == nil
	l.found[importPath] = pkg
	return pkg
}

// packageIn returns nil for a folder without Go files. It reads only the first: [directLister.listFiles] finds the
// others.
func (l *directLister) packageIn(dir, importPath string) *loader.Package {
	if pkg := l.found[importPath]; pkg != nil {
		return pkg
	}
	for file := range l.goFiles(dir) {
		clause, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
		l.doubts = l.doubts || err != nil
		if err != nil {
			return nil
		}
		isMain := strings.HasPrefix(dir+string(filepath.Separator), l.main+string(filepath.Separator)) &&
			!l.isOtherModule(dir)
		l.found[importPath] = &loader.Package{Package: &packages.Package{
			ID: importPath, PkgPath: importPath, Name: clause.Name.Name, Dir: dir,
			Module: &packages.Module{Main: isMain},
		}}
		return l.found[importPath]
	}
	return nil
}

func (l *directLister) goFiles(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		entries, _ := os.ReadDir(dir) // A folder that cannot be read has no package.
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() || !strings.HasSuffix(name, ".go") ||
				strings.HasSuffix(name, "_test.go") {
				continue
			}
			matches, err := l.context.MatchFile(dir, entry.Name())
			l.doubts = l.doubts || err != nil
			if matches && !yield(filepath.Join(dir, entry.Name())) {
				return
			}
		}
	}
}

func (l *directLister) listFiles(pkg *loader.Package) {
	pkg.GoFiles = slices.Collect(l.goFiles(pkg.Dir))
}

// checkFiles doubts a package that `go list` would have cut or refused.
func (l *directLister) checkFiles(pkg *goPackage) {
	for _, file := range pkg.Syntax {
		usesC := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
		l.doubts = l.doubts || usesC || file.Name.Name != pkg.Name
	}
}
