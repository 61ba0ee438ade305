// Package kustomization runs kustomize, never with a plugin, and reads what a kustomization refers to.
package kustomization

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
	"sigs.k8s.io/yaml"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Code is that of the finding about a build that fails.
const Code = "kustomize"

// Options adjust [Build].
type Options struct {
	// Remote lets the build fetch what it names by URL.
	Remote bool
	// Origins fills in [Resource.Origin].
	Origins bool
	// Within, if set, is a folder whose files a kustomization may list even outside its own, as Flux allows.
	Within string
	// OnRead, if set, is told each file that kustomize reads.
	OnRead func(path string)
}

// Resource is one object of a build.
type Resource struct {
	Value map[string]any
	// Origin is the local file that has it, or the kustomization that generates it, from the built folder. It may be
	// "".
	Origin string
}

// The builds that fail only since they need more than they may have.
var (
	ErrRemote = errors.New("it has a remote base")
	ErrPlugin = errors.New("it needs Helm or a plugin")
)

// Failure returns the finding for an error of [Build].
func Failure(file string, err error) diag.Finding {
	return diag.Errorf(diag.Position{File: file}, Code, "kustomize cannot build this: %v", err)
}

// building guards what kustomize keeps in global variables, and what is swapped around it.
var building sync.Mutex

// cleanupTime is how long an interrupted build gets to remove its git clones. Kustomize cannot be cancelled, but Ctrl-C
// also ends its git.
const cleanupTime = 500 * time.Millisecond

// Build runs kustomize on a URL or an absolute folder.
func Build(ctx context.Context, target string, opts Options) ([]Resource, error) {
	var resources []Resource
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		building.Lock()
		defer building.Unlock()
		resources, err = build(target, opts)
	}()
	select {
	case <-done:
		return resources, err
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(cleanupTime):
	}
	return nil, ctx.Err()
}

func build(target string, opts Options) (resources []Resource, err error) {
	files := &disk{FileSystem: filesys.MakeFsOnDisk(), Options: opts}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it failed inside: %v", cause)
		}
		if files.hasSchema {
			openapi.ResetOpenAPI() // Or the next build would have it too.
		}
	}()
	defer silence()()
	if !opts.Remote {
		defer goOffline()()
	}
	settings := krusty.MakeDefaultOptions()
	if opts.Within != "" {
		settings.LoadRestrictions = types.LoadRestrictionsNone
	}
	built, err := krusty.MakeKustomizer(settings).Run(files, target)
	if err != nil {
		return nil, files.classify(err)
	}
	for _, object := range built.Resources() {
		var resource Resource
		if origin, _ := object.GetOrigin(); opts.Origins && origin != nil {
			if origin.Repo == "" {
				resource.Origin = cmp.Or(origin.Path, origin.ConfiguredIn)
			}
			err = object.SetOrigin(nil)
		}
		text, failure := object.MarshalJSON()
		if err := errors.Join(err, failure, json.Unmarshal(text, &resource.Value)); err != nil {
			return nil, err
		}
		resources = append(resources, resource)
	}
	return resources, nil
}

// disk is the files as kustomize sees them.
type disk struct {
	filesys.FileSystem
	Options
	// kustomizations counts those that have been read, of which the first is the top one.
	kustomizations int
	hasSchema      bool
	// refusal is why a kustomization was withheld. kustomize would report it as missing.
	refusal error
}

func (d *disk) ReadFile(path string) ([]byte, error) {
	if !d.mayRead(path) {
		return nil, fmt.Errorf("%s is outside the repository", path)
	}
	data, err := d.FileSystem.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if d.OnRead != nil {
		d.OnRead(path)
	}
	var k types.Kustomization
	if !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) || k.Unmarshal(data) != nil {
		return data, nil //nolint:nilerr // kustomize reports it.
	}
	d.kustomizations++
	d.hasSchema = d.hasSchema || len(k.OpenAPI) > 0
	if !d.Remote && slices.ContainsFunc(entries(k), func(entry string) bool {
		return isRemoteIn(filepath.Dir(path), entry)
	}) {
		d.refusal = ErrRemote
		return nil, ErrRemote
	}
	if d.Origins && d.kustomizations == 1 && k.CheckEmpty() == nil {
		k.BuildMetadata = append(k.BuildMetadata, types.OriginAnnotations)
		return yaml.Marshal(k)
	}
	return data, nil
}

// mayRead leaves kustomize its own rule, if that is on, and the clones of remote bases.
func (d *disk) mayRead(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if d.Within == "" || err != nil {
		return true
	}
	isBelow := func(prefix string) bool { return strings.HasPrefix(resolved, prefix) }
	temporary, _ := filepath.EvalSymlinks(os.TempDir())
	return isBelow(d.Within+string(filepath.Separator)) || d.Remote && isBelow(filepath.Join(temporary, "kustomize-"))
}

func (d *disk) classify(err error) error {
	text := err.Error()
	switch {
	case d.refusal != nil:
		return d.refusal
	case strings.Contains(text, ErrRemote.Error()):
		return ErrRemote
	case strings.Contains(text, "--enable-helm") || strings.Contains(text, "external plugins disabled"):
		return fmt.Errorf("%w, which crdpatch never runs", ErrPlugin)
	}
	return err
}
