package verify

import (
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

const annotationLimit = validation.TotalAnnotationSizeLimitB

// ClientSide reports each CRD that is too large for plain `kubectl apply`, which copies it into an annotation.
func ClientSide(crds []*yamldoc.Document) (diag.List, error) {
	var findings diag.List
	for _, crd := range crds {
		size, err := annotationBytes(crd)
		if err != nil {
			return nil, err
		}
		if size > annotationLimit {
			findings = append(findings, diag.Errorf(crd.Position(), CodeClientSideLimit,
				"%s is too large for plain kubectl apply: it needs %s bytes of annotations, and the limit is %s",
				nameOf(crd), diag.Number(size), diag.Number(annotationLimit)).
				WithHint("apply it with --server-side, or fit it to a smaller budget"))
		}
	}
	return findings, nil
}

// annotationBytes returns the size of the annotations that plain `kubectl apply` sends with crd.
func annotationBytes(crd *yamldoc.Document) (int, error) {
	// kubectl's copy has annotations even when there are none, and ends in a line feed.
	own := replaced(yamldoc.Lookup(crd.Value, "metadata", "annotations"), nil, corev1.LastAppliedConfigAnnotation)
	lastApplied, err := json.Marshal(replaced(crd.Value, own, "metadata", "annotations"))
	size := len(corev1.LastAppliedConfigAnnotation) + len(lastApplied) + len("\n")
	for key, value := range own {
		text, _ := value.(string)
		size += len(key) + len(text)
	}
	return size, err
}

// isTooLarge reports whether err is the server's limit on a request, or etcd's, which arrives only as text.
func isTooLarge(err error) bool {
	return apierrors.IsRequestEntityTooLargeError(err) ||
		err != nil && strings.Contains(err.Error(), "etcdserver: request is too large")
}

func tooLargeToStore(crd *yamldoc.Document) (diag.List, error) {
	text, err := json.Marshal(crd.Value)
	return diag.List{diag.Errorf(crd.Position(), CodeTooLarge,
		"%s is too large to store: it has %s bytes of JSON, and etcd takes %s with the status and managed fields",
		nameOf(crd), diag.Number(len(text)), diag.Number(int(embedded.MaxRequestBytes))).
		WithHint("fit it to a smaller budget")}, err
}
