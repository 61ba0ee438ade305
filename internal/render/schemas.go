package render

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/render/jsonschema"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// editorSchemas are the JSON Schemas for editors and kubeconform.
type editorSchemas struct{}

func (editorSchemas) Render(_ context.Context, api *API) (Result, error) {
	var result Result
	if !api.Config.Schemas.On() {
		return result, nil
	}
	dir := api.Config.Folder("schemas", api.Config.Schemas, api.Out)
	schemas := jsonschema.New(api.CRDs, api.comment(dir))
	files := schemas.Files()
	result.addFiles(dir, files)
	kept, err := result.sweep(api, output.Place{
		Dir: dir, Patterns: []string{"*/*_*.json"}, Read: readEditorSchema, CRDs: api.CRDs, Files: result.Files,
		Derived: true,
	})
	if err != nil || len(files) == 0 {
		return result, err
	}
	result.Summary = []string{dir + ": " + diag.Plural(len(files), "editor schema")}

	var others []jsonschema.Kind
	for _, d := range kept {
		others = append(others, jsonschema.Kind{APIVersion: d.Group + "/" + d.Versions[0], Kind: d.Kind})
	}
	all := filepath.Join(dir, jsonschema.AllFile)
	if _, err := os.Stat(all); err == nil && others != nil {
		// It covers more than this run, and is as good as it was if the run changes nothing.
		drift, err := result.Check()
		if err != nil || len(drift) == 0 {
			return result, err
		}
	}
	stamp, _, err := output.StampOf(all)
	result.Files = append(result.Files, output.File{Path: all, Data: schemas.All(others), Shared: stamp != nil})
	return result, err
}

func readEditorSchema(_ string, data []byte) []output.Definition {
	stamp := output.StampAtTop(data)
	kind, err := jsonschema.KindOf(data)
	if stamp == nil || err != nil {
		return nil
	}
	group, version, _ := strings.Cut(kind.APIVersion, "/")
	return []output.Definition{{Group: group, Kind: kind.Kind, Versions: []string{version}, Stamp: stamp}}
}
