package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// The codes of the findings about a cluster's CRDs.
const (
	CodeMissing        = "crd-missing"
	CodeNotEstablished = "crd-not-established"
	CodeDiffers        = "crd-differs"
)

// Installed reports each CRD that the cluster lacks, does not serve, or holds in another form, and each stored object
// that the CRDs would refuse or prune. It only reads, and returns the number of objects that it checked.
func (c *Cluster) Installed(ctx context.Context, crds []*yamldoc.Document) (objects int, _ diag.List, _ error) {
	var total atomic.Int64
	findings, err := c.eachCRD(ctx, crds, func(ctx context.Context, crd *yamldoc.Document) (diag.List, error) {
		decoded, findings := schema.Decode(crd.Value, crd.Position)
		if decoded == nil {
			return findings, nil
		}
		live, err := c.liveCRD(ctx, nameOf(crd))
		if apierrors.IsNotFound(err) {
			return diag.List{diag.Errorf(crd.Position("metadata", "name"), CodeMissing, "the cluster lacks %s",
					nameOf(crd)).
					WithHint("apply the bundle: a controller that watches " + decoded.Kind() +
						" cannot start without it")},
				nil
		} else if err != nil {
			return nil, err
		}

		compared := *live
		if c.Conversion.IsExternal(&decoded.CRD) && !conversion.HasWebhook(&decoded.CRD) {
			// The webhook that others add is no difference.
			decoded.Spec.Conversion = live.Spec.Conversion
			compared.Spec.Conversion = &v1.CustomResourceConversion{Strategy: v1.NoneConverter}
		}
		findings, err = compareForms(crd, &compared)
		if err != nil {
			return nil, err
		}
		findings = append(findings, heldByCRD(decoded, live)...)
		if why := whyNotEstablished(live); why != "" {
			findings = append(findings, diag.Errorf(crd.Position("metadata", "name"), CodeNotEstablished,
				"the cluster has not established %s: %s", live.Name, why).
				WithHint("see its conditions: kubectl describe crd "+live.Name))
		}
		if !apihelpers.IsCRDConditionTrue(live, v1.Established) {
			return findings, nil
		}
		count, more, err := c.checkObjects(ctx, crd, decoded, live)
		total.Add(int64(count))
		return append(findings, more...), err
	})
	return int(total.Load()), findings, err
}

func (c *Cluster) liveCRD(ctx context.Context, name string) (*v1.CustomResourceDefinition, error) {
	reply, err := read(ctx, c.client.untyped.Get().AbsPath(crdsPath, name))
	if err != nil {
		return nil, err
	}
	var live v1.CustomResourceDefinition
	if err := json.Unmarshal(reply, &live); err != nil {
		return nil, fmt.Errorf("%s sent a %s that is no CRD: %w", c.address, name, err)
	}
	return &live, nil
}

// whyNotEstablished returns "" for a CRD that is fully in service.
func whyNotEstablished(live *v1.CustomResourceDefinition) string {
	switch {
	case live.DeletionTimestamp != nil:
		return "it is being deleted, and takes no new objects"
	case apihelpers.IsCRDConditionFalse(live, v1.NamesAccepted):
		return apihelpers.FindCRDCondition(live, v1.NamesAccepted).Message
	case !apihelpers.IsCRDConditionTrue(live, v1.Established):
		return "it is not served yet"
	}
	return ""
}
