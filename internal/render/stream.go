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
	result.Summary = summary(made)

	var stream []byte
	if input == nil {
		stream = joined(documents)
	}
	for _, d := range input {
		if bundle.IsCRD(d) {
			stream = append(stream, documents[d.Text("spec", "group")+"_"+d.Text("spec", "names", "plural")+".yaml"]...)
			continue
		}
		text, err := yaml.Marshal(d.Value)
		if err != nil {
			return result, err
		}
		stream = append(stream, "---\n"...)
		stream = append(stream, text...)
	}
	result.Files = []output.File{{Data: stream}}
	return result, nil
}
