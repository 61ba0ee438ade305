package pipeline

import (
	"context"

	"sigs.k8s.io/yaml"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/render"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// Outputs are files in memory, and what there is to say of them.
type Outputs = render.Result

// Outputs makes and checks all that the configuration asks for, and decides which files on disk are stale. An out from
// the command line overrides every configured place.
func (a *API) Outputs(ctx context.Context, out string) (Outputs, error) {
	if a.Prune && a.Coverage == output.SomePackages {
		return Outputs{}, diag.Usagef("--prune needs a run on all the packages of the configuration: name none")
	}
	return render.All(ctx, &render.API{Run: &a.Run, Config: a.Config, Out: out, Fitter: a})
}

// Stream returns one bundle as a YAML stream, unless there is an error among the findings. If the CRDs were read from
// documents, each takes the place of its own, and the others pass through.
func (a *API) Stream(ctx context.Context, target config.Target, input []*yamldoc.Document) ([]byte, Outputs, error) {
	bundles, findings, err := a.Fit(ctx, a.Unroll(a.CRDs), []config.Target{target})
	if err != nil || findings.HasErrors() {
		return nil, Outputs{Findings: findings}, err
	}
	documents, err := (&render.API{Run: &a.Run, Config: a.Config}).Documents(ctx, bundles[0])
	bundles[0].Dir = target.Name
	outputs := Outputs{Findings: findings, Summary: render.Summary(bundles)}
	if err != nil || input == nil {
		return render.Joined(documents), outputs, err
	}
	var stream []byte
	for _, d := range input {
		if bundle.IsCRD(d) {
			stream = append(stream, documents[d.Text("spec", "group")+"_"+d.Text("spec", "names", "plural")+".yaml"]...)
			continue
		}
		text, err := yaml.Marshal(d.Value)
		if err != nil {
			return nil, outputs, err
		}
		stream = append(append(stream, "---\n"...), text...)
	}
	return stream, outputs, nil
}
