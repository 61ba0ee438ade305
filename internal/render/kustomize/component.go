// Package kustomize writes a kustomize Component that teaches kustomize an API: which lists merge by which key, which
// kinds have no namespace, and where images and the names of other objects are written.
package kustomize

import (
	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

const kustomization = `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
openapi:
  path: openapi.json
configurations:
- fields.yaml
`

// Files returns the Component for the CRDs, which may have cycles, by file name. Each file starts with comment.
// A build uses only one schema, so the Component carries the user's other ones too.
//
// It resets the schema that kustomize keeps in a global variable, and so must not run beside a kustomize build.
func Files(crds []*schema.CRD, comment string, others ...OpenAPIFile) (map[string][]byte, diag.List, error) {
	crds = schema.MapRoots(crds, func(root *schema.Node) *schema.Node {
		// Nobody writes a status in a file.
		return root.WithChild("status", nil)
	})
	openAPI, err := openAPI(crds, comment, others)
	if err != nil {
		return nil, nil, err
	}
	fields, findings, err := fieldConfiguration(crds)
	return map[string][]byte{
		"kustomization.yaml": append(crdyaml.Comment(comment), kustomization...),
		"openapi.json":       openAPI,
		"fields.yaml":        append(crdyaml.Comment(comment), fields...),
	}, findings, err
}
