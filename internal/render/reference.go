package render

import (
	"context"
	"path/filepath"

	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/render/explain"
)

// reference describes the API in Markdown.
type reference struct{}

func (reference) Render(_ context.Context, api *API) (Result, error) {
	if api.Config.Docs == "" {
		return Result{}, nil
	}
	path := api.Config.OutputFile(api.Config.Docs, api.Out, "reference.md")
	text := explain.Reference(api.CRDs, api.Stamp(filepath.Dir(path), nil).String())
	return Result{
		Files: []output.File{{Path: path, Data: text}}, Summary: []string{path + ": the reference"}, wholeAPI: path,
	}, nil
}
