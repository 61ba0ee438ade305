package verify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The codes of the findings that only a dry run on a cluster has.
const (
	CodeFieldConflict   = "field-conflict"
	CodeStaleAnnotation = "stale-annotation"
)

// KubectlManager is the field manager of `kubectl apply --server-side`. The server lets it alone take over from a
// client-side apply.
const KubectlManager = "kubectl"

// ApplyOptions say how the bundle is going to be applied.
type ApplyOptions struct {
	// FieldManager is KubectlManager if it is "".
	FieldManager string
	// ForceConflicts takes fields from other managers.
	ForceConflicts bool
}

// DryRun applies each CRD as a strict server-side dry run, and works out whether etcd could store the result.
func (c *Cluster) DryRun(ctx context.Context, crds []*yamldoc.Document, opts ApplyOptions) (diag.List, error) {
	opts.FieldManager = cmp.Or(opts.FieldManager, KubectlManager)
	return c.eachCRD(ctx, crds, func(ctx context.Context, crd *yamldoc.Document) (diag.List, error) {
		apply := func(force bool) (rest.Result, error) {
			request := c.client.dryApply(crd, opts.FieldManager).SetHeader("Accept", runtime.ContentTypeJSON)
			if force {
				request.Param("force", "true")
			}
			return sendStrictly(ctx, request, crd.Value)
		}
		result, err := apply(opts.ForceConflicts)
		findings := fieldConflicts(crd, opts.FieldManager, err)
		if findings != nil {
			// A conflict hides whatever else the server holds against the CRD.
			result, err = apply(true)
		}
		findings = append(findings, serverWarnings(crd, result)...)
		var more diag.List
		if applied, _ := result.Raw(); err == nil {
			more, err = c.checkStorable(ctx, crd, applied)
		} else {
			more, err = crdRefusal(crd, err)
		}
		return append(findings, more...), err
	})
}

// fieldConflicts returns a finding for each field that err says another manager owns.
func fieldConflicts(crd *yamldoc.Document, manager string, err error) diag.List {
	conflict, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || conflict.ErrStatus.Details == nil {
		return nil
	}
	var findings diag.List
	for _, cause := range conflict.ErrStatus.Details.Causes {
		if cause.Type == metav1.CauseTypeFieldManagerConflict {
			field := strings.TrimPrefix(cause.Field, ".")
			findings = append(findings, diag.Errorf(crd.Position(crd.Steps(field)...), CodeFieldConflict,
				"%s: %q cannot change %s, which belongs to the field manager %s",
				nameOf(crd), manager, field, strings.TrimPrefix(cause.Message, "conflict with ")).WithPath(field).
				WithHint("pass the --field-manager that will apply the bundle, or --force-conflicts if it is to take the field over"))
		}
	}
	return findings
}

// checkStorable holds applied, the outcome of a dry run, to etcd's limit, which a dry run does not meet.
func (c *Cluster) checkStorable(ctx context.Context, crd *yamldoc.Document, applied []byte) (diag.List, error) {
	const limit = int(embedded.MaxRequestBytes)
	// Escaping at most doubles an annotation of JSON. Most CRDs are far enough from the limit to need no measuring.
	if len(applied)+2*annotationLimit < limit {
		return nil, nil
	}
	stale, err := c.lastApplied(ctx, crd)
	if err != nil || len(applied)+2*len(stale)+envelopeBound < limit {
		return nil, err
	}
	sizes, err := measureStored(applied, stale)
	switch {
	case err != nil:
		return nil, err
	case sizes.withoutAnnotation > limit:
		return tooLargeToStore(crd)
	case sizes.withAnnotation <= limit:
		return nil, nil
	}
	finding := diag.Errorf(crd.Position(), CodeStaleAnnotation,
		"%s is too large to store with the %s bytes that a client-side apply left in an annotation: it needs %s, and etcd takes %s",
		nameOf(crd), diag.Number(len(stale)), diag.Number(sizes.withAnnotation), diag.Number(limit)).
		WithHint("first run: kubectl annotate crd " + nameOf(crd) + " " + corev1.LastAppliedConfigAnnotation + "-")
	if sizes.asApplied <= limit {
		finding.Severity = diag.Warning
		finding.Message += "; kubectl apply --server-side removes the annotation, but any other field manager fails"
	}
	return diag.List{finding}, nil
}

// lastApplied returns the annotation that a client-side apply left on the cluster's copy of crd, if any.
func (c *Cluster) lastApplied(ctx context.Context, crd *yamldoc.Document) (string, error) {
	reply, err := read(ctx, c.client.untyped.Get().AbsPath(crdsPath, nameOf(crd)).SetHeader("Accept", metadataOnly))
	if apierrors.IsNotFound(err) {
		return "", nil
	}
	var live metav1.PartialObjectMetadata
	if err == nil {
		err = json.Unmarshal(reply, &live)
	}
	return live.Annotations[corev1.LastAppliedConfigAnnotation], err
}
