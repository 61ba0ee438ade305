package schematest

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// CRD returns a Widget with what the server treats apart from the schema too: embedded resources, rules on metadata,
// atomic objects and a scale subresource.
func (r *Random) CRD(depth int) *schema.Unrolled {
	rule := func(n *schema.Node, text string) *schema.Node {
		return n.With(func(p *schema.Props) {
			p.XValidations = append(slices.Clip(p.XValidations), apiextensionsv1.ValidationRule{Rule: text})
		})
	}
	plain := func() *schema.Node {
		return r.Object(1).With(func(p *schema.Props) { *p = schema.Props{Type: schema.Object} })
	}

	spec := r.Object(depth).With(func(p *schema.Props) { p.MaxProperties = nil })
	if r.OneIn(2) {
		spec = spec.WithChild("template", plain().With(func(p *schema.Props) { p.XEmbeddedResource = true }))
		spec = rule(spec, Pick(r, "!has(self.template) || self.template.kind == 'Job'",
			"!has(self.template) || !has(self.template.metadata) || self.template.metadata.name != 'x'"))
	}
	if r.OneIn(2) {
		spec = spec.WithChild("holder", plain().WithChild("whole", plain().With(func(p *schema.Props) {
			p.XMapType = new("atomic")
		})))
	}
	scales := r.OneIn(2)
	if scales {
		spec = spec.WithChild("workers", plain().WithChild("replicas", schema.New(schema.Props{Type: schema.Integer})))
	}
	crd := Widget(spec)
	if scales {
		crd.Spec.Versions[0].Subresources = &apiextensionsv1.CustomResourceSubresources{
			Scale: &apiextensionsv1.CustomResourceSubresourceScale{
				SpecReplicasPath: ".spec.workers.replicas", StatusReplicasPath: ".status.replicas",
			},
		}
	}
	if r.OneIn(2) {
		crd.Roots[0] = crd.Roots[0].WithChild("metadata", schema.New(schema.Props{Type: schema.Object}))
	}
	if r.OneIn(3) {
		crd.Roots[0] = rule(crd.Roots[0], "self.metadata.name != 'x'")
	}
	return crd
}

// Resource returns an object for one of [Random.CRD], which it mostly matches.
func (r *Random) Resource(crd *schema.Unrolled) map[string]any {
	spec := r.Value(crd.Roots[0].Child("spec"))
	fields, _ := spec.(map[string]any)
	if template, ok := fields["template"].(map[string]any); ok {
		template["apiVersion"] = "batch/v1"
		template["kind"] = Pick(r, "Job", "Job", "Job", "Pod")
		template["metadata"] = map[string]any{"name": Pick(r, "a", "b", "c", "x")}
	}
	if workers, ok := fields["workers"].(map[string]any); ok && r.OneIn(3) {
		workers["replicas"] = Pick[any](r, nil, int64(-1))
	}
	object := Resource(spec)
	object["metadata"] = map[string]any{"name": Pick(r, "w", "w", "w", "w", "w", "x")}
	return object
}
