// Command dist builds the release archives, and writes the checksums of all files in their folder:
//
//	go run ./hack/dist DIR VERSION OS/ARCH...
//
// It is in Go so that a release needs no tar, zip or checksum program.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 4 {
		log.Fatal("usage: dist DIR VERSION OS/ARCH...")
	}
	dir, version := os.Args[1], os.Args[2]
	for _, platform := range os.Args[3:] {
		if err := release(dir, version, platform); err != nil {
			log.Fatalf("%s: %v", platform, err)
		}
	}
	if err := writeChecksums(dir); err != nil {
		log.Fatal(err)
	}
}

func release(dir, version, platform string) error {
	stage, err := os.MkdirTemp("", "crdpatch-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)

	system, arch, _ := strings.Cut(platform, "/")
	build := exec.CommandContext(context.Background(), "go", "build", "-o", stage,
		"-ldflags", "-s -w -X github.com/crdpatch/crdpatch/internal/cli.version="+version, "-trimpath",
		"./cmd/crdpatch")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	for _, name := range []string{"LICENSE", "README.md"} {
		content, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(filepath.Join(stage, name), content, 0o644)
		}
		if err != nil {
			return err
		}
	}
	extension, archive, err := pack(os.DirFS(stage), system)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, fmt.Sprintf("crdpatch_%s_%s_%s.%s", version, system, arch, extension)),
		archive, 0o644)
}

func pack(files fs.FS, system string) (extension string, archive []byte, err error) {
	var out bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&out)
		err = errors.Join(zipped.AddFS(files), zipped.Close())
		return "zip", out.Bytes(), err
	}
	gzipped := gzip.NewWriter(&out)
	tarred := tar.NewWriter(gzipped)
	err = errors.Join(tarred.AddFS(files), tarred.Close(), gzipped.Close())
	return "tar.gz", out.Bytes(), err
}

func writeChecksums(dir string) error {
	const name = "checksums.txt"
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		if entry.Name() == name {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(filepath.Join(dir, name), sums, 0o644)
}
