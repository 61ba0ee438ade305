package passes

import (
	"maps"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Labels returns the pass that sets labels and annotations.
func Labels(labels, annotations map[string]string) Pass {
	return Pass{
		Name: "labels",
		Doc:  "Puts the configured labels and annotations on every CRD.",
		Run: func(crds []*schema.CRD, _ Report) []*schema.CRD {
			labelled := make([]*schema.CRD, len(crds))
			for i, crd := range crds {
				labelled[i] = new(*crd)
				labelled[i].Meta.Labels = merged(crd.Meta.Labels, labels)
				labelled[i].Meta.Annotations = merged(crd.Meta.Annotations, annotations)
			}
			return labelled
		},
	}
}

func merged(base, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
