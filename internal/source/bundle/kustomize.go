package bundle

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/source/kustomization"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// IsKustomization reports whether a file has one of the names under which kustomize looks for a kustomization.
func IsKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// kustomizationFiles returns ref if it is a kustomization file, or those in it if it is a folder.
func kustomizationFiles(ref string) []string {
	var files []string
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		file := filepath.Join(ref, name)
		if filepath.Base(ref) == name {
			file = ref
		}
		if info, err := os.Stat(file); err == nil && !info.IsDir() && ref != "" {
			files = append(files, file)
		}
	}
	return files
}

// readKustomization reads a plain list of files itself, which takes a fifth of the time and keeps their lines.
func readKustomization(ctx context.Context, files []string, opts ReadOptions) ([]*yamldoc.Document, diag.List, error) {
	listed := listedFiles(files[0])
	if len(listed) == 0 || len(files) > 1 {
		// Absolute, or kustomize could take the folder for a URL.
		dir, err := filepath.Abs(filepath.Dir(files[0]))
		if err != nil {
			return nil, nil, err
		}
		return buildKustomization(ctx, dir, files[0], opts)
	}
	documents, findings, err := opts.readFiles(ctx, listed...)
	return slices.DeleteFunc(documents, func(d *yamldoc.Document) bool {
		local := d.Text("metadata", "annotations", konfig.IgnoredByKustomizeAnnotation)
		return local != "" && local != "false"
	}), findings, err
}

// listedFiles returns the resources of a valid kustomization that does nothing but list distinct files in its own
// folder. For any other it returns nil, and leaves the verdict to kustomize.
func listedFiles(file string) []string {
	var k types.Kustomization
	text, err := os.ReadFile(file)
	if err != nil || k.Unmarshal(text) != nil || len(k.EnforceFields()) > 0 {
		return nil
	}
	// What crdpatch adds to its own list acts only under an overlay.
	list := types.Kustomization{TypeMeta: k.TypeMeta, MetaData: k.MetaData, Resources: k.Resources}
	if !reflect.DeepEqual(k, list) && (output.StampAtTop(text) == nil || k.Configurations == nil) {
		return nil
	}
	root, err := os.OpenRoot(filepath.Dir(file))
	if err != nil {
		return nil
	}
	defer root.Close()
	var files []string
	for _, resource := range k.Resources {
		path := filepath.Join(root.Name(), resource)
		if info, err := root.Stat(resource); err != nil || !info.Mode().IsRegular() || slices.Contains(files, path) {
			return nil
		}
		files = append(files, path)
	}
	return files
}

// buildKustomization runs kustomize on a folder or URL. name stands for it in positions.
func buildKustomization(
	ctx context.Context, target, name string, opts ReadOptions,
) ([]*yamldoc.Document, diag.List, error) {
	resources, err := kustomization.Build(ctx, target, kustomization.Options{OnRead: opts.OnRead, Remote: true})
	if err != nil {
		return nil, diag.List{kustomization.Failure(name, err)}, ctx.Err()
	}
	var documents []*yamldoc.Document
	for _, resource := range resources {
		documents = append(documents, &yamldoc.Document{File: name, Value: resource.Value})
	}
	return documents, nil, nil
}
