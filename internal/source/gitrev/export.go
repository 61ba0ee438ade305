package gitrev

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// entry is a file in a tree.
type entry struct{ mode, id, name string }

const symlinkMode, submoduleMode = "120000", "160000"

// export writes name, and the rest of the tree too if name may refer to it.
func (c *Copy) export(ctx context.Context, tree, name string) error {
	// The whole tree is listed and filtered here, so that git never sees the path.
	listing, err := git(ctx, "ls-tree", "-r", "-z", "--full-tree", tree)
	if err != nil {
		return err
	}
	folder := name
	if bundle.IsKustomization(name) {
		folder = path.Dir(name)
	}
	var wanted, others []entry
	for line := range strings.SplitSeq(strings.TrimSuffix(string(listing), "\x00"), "\x00") {
		about, file, _ := strings.Cut(line, "\t")
		switch fields := strings.Fields(about); {
		case len(fields) != 3:
		case fields[0] == submoduleMode && overlap(file, name):
			return diag.Usagef("%s:%s is a submodule, whose files this repository does not hold", c.revision, file)
		case fields[0] == submoduleMode:
		case overlap(file, folder):
			wanted = append(wanted, entry{fields[0], fields[2], file})
		default:
			others = append(others, entry{fields[0], fields[2], file})
		}
	}

	// A Root keeps every write inside the folder, whatever names and links the tree has.
	root, err := os.OpenRoot(c.top)
	if err != nil {
		return err
	}
	defer root.Close()
	reachesOut := false
	err = readBlobs(ctx, wanted, func(e entry, content []byte) error {
		if e.leaves(content) && overlap(e.name, name) {
			return diag.Usagef("%s:%s is a link to %s, outside the repository", c.revision, e.name, content)
		}
		reachesOut = reachesOut || e.mode == symlinkMode ||
			bundle.IsKustomization(e.name) && bytes.Contains(content, []byte(".."))
		return e.write(root, content)
	})
	if err != nil || !reachesOut {
		return err
	}
	return readBlobs(ctx, others, func(e entry, content []byte) error { return e.write(root, content) })
}

// overlap reports whether a file lies at or below a path, or on the way to it.
func overlap(file, name string) bool {
	return name == "." || strings.HasPrefix(file+"/", name+"/") || strings.HasPrefix(name, file+"/")
}

// leaves reports whether the entry is a link to something that is not part of the revision.
func (e entry) leaves(content []byte) bool {
	target := string(content)
	return e.mode == symlinkMode && (path.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(e.name), target)))
}

func (e entry) write(root *os.Root, content []byte) error {
	if e.leaves(content) {
		return nil
	}
	if err := root.MkdirAll(path.Dir(e.name), 0o700); err != nil {
		return err
	}
	if e.mode == symlinkMode {
		return root.Symlink(string(content), e.name)
	}
	return root.WriteFile(e.name, content, 0o600)
}

// readBlobs streams the entries' contents from one git process.
func readBlobs(ctx context.Context, entries []entry, use func(entry, []byte) error) error {
	var ids strings.Builder
	for _, e := range entries {
		ids.WriteString(e.id + "\n")
	}
	reader, writer := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		writer.CloseWithError(runGit(ctx, strings.NewReader(ids.String()), writer, "cat-file", "--batch"))
	}()
	defer func() {
		reader.Close()
		<-done
	}()

	stream := bufio.NewReader(reader)
	for _, e := range entries {
		header, err := stream.ReadString('\n')
		if err != nil {
			return err
		}
		var size int
		if _, err := fmt.Sscanf(header, e.id+" blob %d\n", &size); err != nil {
			return fmt.Errorf("git cannot read %s: %s", e.name, strings.TrimSpace(header))
		}
		content := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(stream, content); err != nil {
			return err
		}
		if err := use(e, content[:size]); err != nil {
			return err
		}
	}
	return nil
}
