package verify

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdpatch/crdpatch/internal/verify/embedded"
)

const (
	// statusRoom is what establishing adds to a new CRD. Where it is lacking, the server drops the managed fields.
	statusRoom = 1024
	// envelopeBound is more than storing adds to the JSON that a server replies with.
	envelopeBound = 4096
)

// storedSizes are the bytes of the request that writes a CRD to etcd, with and without a last-applied annotation.
type storedSizes struct{ asApplied, withAnnotation, withoutAnnotation int }

// measureStored takes a CRD as a server replies with it. That can be far larger than what is stored, where versions
// that have the same schema share one copy.
func measureStored(reply []byte, lastApplied string) (storedSizes, error) {
	crd, err := decodeCRD(reply)
	if err != nil {
		return storedSizes{}, fmt.Errorf("reading the outcome of a dry run: %w", err)
	}
	crd.ResourceVersion = ""
	// The transaction names the key three times: to compare, to put, and to get if the comparison fails.
	const framing = 64
	envelope := 3*len(embedded.CRDKey(crd.Name)) + framing
	if len(crd.Status.Conditions) == 0 {
		envelope += statusRoom
	}
	var failure error
	measure := func() int {
		stored, err := runtime.Encode(embedded.CRDCodec(), crd)
		if err != nil {
			failure = err
		}
		return len(stored) + envelope
	}
	sizes := storedSizes{asApplied: measure()}
	delete(crd.Annotations, corev1.LastAppliedConfigAnnotation)
	sizes.withoutAnnotation = measure()
	if lastApplied != "" {
		metav1.SetMetaDataAnnotation(&crd.ObjectMeta, corev1.LastAppliedConfigAnnotation, lastApplied)
	}
	sizes.withAnnotation = measure()
	return sizes, failure
}
