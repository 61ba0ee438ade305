package render

import (
	"context"

	"sigs.k8s.io/yaml"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/output"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

// Stream returns one bundle as a single file without a path. Each CRD among the input documents is replaced in its
// place, and the others pass through.
func Stream(ctx context.Context, api *API, target config.Target, input []*yamldoc.Document) (Result, error) {
	target.Helm = nil
	made, findings, err := api.Fit(ctx, api.Unroll(api.CRDs), []config.Target{target})
	result := Result{Findings: findings}
	if err != nil || findings.HasErrors() {
		return result, err
	}
	documents, err := api.documents(ctx, made[0])
	if err != nil {
		return result, err
	}
	made[0].Dir = target.Name
	result.summarise(made)

	var stream []byte
	for _, d := range input {
		if bundle.IsCRD(d) {
			key := documentKey(d.Text("spec", "group"), d.Text("spec", "names", "plural"))
			stream = append(stream, documents[key]...)
			delete(documents, key)
			continue
		}
		text, err := yaml.Marshal(d.Value)
		if err != nil {
			return result, err
		}
		stream = append(stream, "---\n"...)
		stream = append(stream, text...)
	}
	// Those from Go code, and those that a patch has renamed.
	stream = append(stream, joined(documents)...)
	result.Files = []output.File{{Data: stream}}
	return result, nil
}
