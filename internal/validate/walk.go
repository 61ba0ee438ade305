package validate

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// listing is what some paths hold.
type listing struct {
	// named are the files on the command line, and files those in its folders.
	named, files   []string
	kustomizations []string
	// charts are the folders of Helm templates.
	charts []string
}

func list(ctx context.Context, paths, exclude []string) (listing, error) {
	var l listing
	isExcluded, err := excluder(exclude)
	if err != nil {
		return l, err
	}
	seen := map[string]bool{}
	add := func(to *[]string, file string) {
		if bundle.IsKustomization(file) {
			to = &l.kustomizations
			file = filepath.Clean(file)
		}
		if clean := filepath.Clean(file); !seen[clean] && !isExcluded(clean) {
			seen[clean] = true
			*to = append(*to, file)
		}
	}
	for _, top := range paths {
		if info, err := os.Stat(top); err != nil || !info.IsDir() {
			if _, err := yamldoc.Files([]string{top}); err != nil {
				return l, err
			}
			add(&l.named, top)
			continue
		}
		// The separator makes the walk follow a path that is itself a symbolic link.
		top += string(filepath.Separator)
		err := filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
			isHidden := file != top && err == nil && (entry.Name()[0] == '.' || entry.Name() == "node_modules")
			switch {
			case err != nil:
				return err
			case entry.IsDir() && (isHidden || isExcluded(filepath.Clean(file))):
				return fs.SkipDir
			case entry.IsDir() && isChartTemplates(file):
				l.charts = append(l.charts, filepath.Clean(file))
				return fs.SkipDir
			case !entry.IsDir() && !isHidden && (yamldoc.HasExtension(file) || bundle.IsKustomization(file)):
				add(&l.files, file)
			}
			return ctx.Err()
		})
		if err != nil {
			return l, err
		}
	}
	return l, nil
}

func isChartTemplates(dir string) bool {
	if filepath.Base(dir) != "templates" {
		return false
	}
	_, err := os.Stat(filepath.Join(dir, "..", "Chart.yaml"))
	return err == nil
}

// excluder matches patterns as .gitignore does: at any depth, with all that is below a folder, and with ** for any
// folders.
func excluder(patterns []string) (func(file string) bool, error) {
	var split [][]string
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
			return nil, diag.Usagef("--exclude %q is no pattern: write one such as 'charts/**' or '*.sops.yaml'",
				pattern)
		}
		split = append(split, strings.Split("**/"+path.Clean(filepath.ToSlash(pattern))+"/**", "/"))
	}
	return func(file string) bool {
		return slices.ContainsFunc(split, func(pattern []string) bool {
			return matches(pattern, strings.Split(filepath.ToSlash(file), "/"))
		})
	}, nil
}

func matches(pattern, steps []string) bool {
	switch {
	case len(pattern) == 0:
		return len(steps) == 0
	case pattern[0] == "**":
		return matches(pattern[1:], steps) || len(steps) > 0 && matches(pattern, steps[1:])
	case len(steps) == 0:
		return false
	}
	matched, _ := path.Match(pattern[0], steps[0]) // It has been checked.
	return matched && matches(pattern[1:], steps[1:])
}
