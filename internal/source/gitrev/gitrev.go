// Package gitrev copies a path at a git revision into a temporary folder. It only reads git's objects: the work tree,
// the index, hooks and filters play no part.
package gitrev

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Copy is a path at a revision, on disk until it is closed.
type Copy struct {
	// Path is the file or folder that was asked for.
	Path          string
	revision, top string
}

var (
	// A revision can hold a colon in braces, as in main@{2024-01-01 12:00}.
	revisionAndPath = regexp.MustCompile(`(?s)^((?:[^:{]|\{[^}]*\})*):(.*)$`)
	url             = regexp.MustCompile(`^(?i)(git::|[a-z]+://)`)
	// scpLike is the part of git@host:repo before the colon. A tag can look the same.
	scpLike = regexp.MustCompile(`^(?i)([a-z][\w-]*@[\w.-]+|github\.com)$`)
)

// Open copies REVISION:PATH from the repository of the working folder. As in git, PATH starts at the top of the
// repository unless it starts with ./ or ../. For a ref that is anything else, such as a URL or a file that exists,
// Open returns nil.
func Open(ctx context.Context, ref string) (*Copy, error) {
	parts := revisionAndPath.FindStringSubmatch(ref)
	if _, err := os.Lstat(ref); err == nil || parts == nil || url.MatchString(ref) || filepath.VolumeName(ref) != "" {
		return nil, nil
	}
	revision, name := parts[1], parts[2]
	tree, prefix, err := resolve(ctx, revision)
	if err != nil {
		if scpLike.MatchString(revision) {
			return nil, nil
		}
		return nil, err
	}
	if first, _, _ := strings.Cut(name, "/"); first == "." || first == ".." {
		name = prefix + name
	}
	name = path.Clean(name)
	if !filepath.IsLocal(name) {
		return nil, diag.Usagef("%s: the path must lie inside the repository", ref)
	}

	top, err := os.MkdirTemp("", "crdpatch-revision-")
	if err != nil {
		return nil, err
	}
	c := &Copy{Path: filepath.Join(top, name), revision: revision, top: top}
	err = c.export(ctx, tree, name)
	if err == nil {
		if _, missing := os.Stat(c.Path); missing != nil {
			finding := diag.Errorf(diag.Position{}, "usage", "%s: no such file or folder at that revision", ref)
			if prefix != "" {
				finding.Hint = "the path starts at the top of the repository, unless it starts with ./"
			}
			err = &diag.UsageError{Findings: diag.List{finding}}
		}
	}
	if err != nil {
		_ = c.Close() // The first error is the one to tell.
		return nil, err
	}
	return c, nil
}

// Close removes the copy.
func (c *Copy) Close() error { return os.RemoveAll(c.top) }

// Name rewrites each path of the copy in text as REVISION:PATH.
func (c *Copy) Name(text string) string {
	return strings.NewReplacer(c.top+string(filepath.Separator), c.revision+":", c.top, c.revision+":.").Replace(text)
}

// resolve returns the id of a revision's tree, and the path of the working folder in the repository.
func resolve(ctx context.Context, revision string) (tree, prefix string, err error) {
	if revision == "" || strings.HasPrefix(revision, "-") || strings.HasPrefix(revision, "^") {
		return "", "", diag.Usagef("%q is not a revision: write REVISION:PATH, such as main:manifests/full", revision)
	}
	out, err := git(ctx, "rev-parse", "--show-prefix")
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return "", "", diag.Usagef("cannot read the revision %q: %v", revision, err)
	} else if err != nil {
		return "", "", err
	}
	prefix = strings.TrimSuffix(string(out), "\n")
	out, err = git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{tree}")
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return "", "", &diag.UsageError{Findings: diag.List{
			diag.Errorf(diag.Position{}, "usage", "git knows no revision %q", revision).
				WithHint("in a shallow clone, fetch it first"),
		}}
	}
	return strings.TrimSpace(string(out)), prefix, err
}

func git(ctx context.Context, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	err := runGit(ctx, nil, &stdout, args...)
	return stdout.Bytes(), err
}

func runGit(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Stdin = stdin
	cmd.Stdout = stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if err != nil && stderr.Len() > 0 {
		return fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
	}
	return err
}

// Top returns the folder that stands for the top of the repository.
func (c *Copy) Top() string { return c.top }
