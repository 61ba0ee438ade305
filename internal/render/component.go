package render

import (
	"context"
	"fmt"

	"github.com/crdpatch/crdpatch/internal/render/kustomize"
)

// kustomizeComponent teaches kustomize the API.
type kustomizeComponent struct{}

func (kustomizeComponent) Render(_ context.Context, api *API) (Result, error) {
	settings := api.Config.Kustomize
	if settings == nil || !settings.On() {
		return Result{}, nil
	}
	dir := api.Config.Folder("kustomize", settings.Output, api.Out)
	var others []kustomize.OpenAPIFile
	for i, path := range settings.OpenAPI {
		other, err := kustomize.ReadOpenAPI(api.Config.Resolve(path), fmt.Sprintf("file%d", i+1))
		if err != nil {
			return Result{}, err
		}
		others = append(others, other)
	}
	files, findings, err := kustomize.Files(api.CRDs, api.Stamp(dir, nil).String(), others...)
	result := Result{Findings: findings, Summary: []string{dir + ": a kustomize Component"}, wholeAPI: dir}
	result.addFiles(dir, files)
	return result, err
}
