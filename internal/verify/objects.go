package verify

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// The codes of the findings about a cluster's objects.
const (
	CodeObjectRefused    = "object-refused"
	CodeObjectLost       = "object-field-lost"
	CodeObjectsUnchecked = "objects-not-checked"
)

// pageSize bounds what is held of one kind at a time. An object may have a megabyte.
const pageSize = 200

// checkObjects tests the objects stored under live against crd, of which decoded is the graph, and counts them.
func (c *Cluster) checkObjects(
	ctx context.Context, crd *yamldoc.Document, decoded *schema.Unrolled, live *v1.CustomResourceDefinition,
) (int, diag.List, error) {
	var findings diag.List
	unchecked := func(why any) diag.List {
		return append(findings, diag.Errorf(crd.Position(), CodeObjectsUnchecked,
			"cannot check the stored objects of %s: %s", live.Name, servererr.Shortened(fmt.Sprint(why))))
	}
	listed, versions := versionsToCheck(decoded, live)
	if len(versions) == 0 {
		return 0, unchecked("the cluster serves no version that the bundle has or can convert without a webhook"), nil
	}
	count := 0
	for next := ""; ; {
		page, err := c.readPage(ctx, path.Join("/apis", live.Spec.Group, listed, live.Spec.Names.Plural), next)
		if why := listFailure(err); why != "" {
			// Such as a conversion webhook that is down. Other kinds may be fine.
			return count, unchecked(why + "; kubectl get " + live.Name + " -A shows the cause"), nil
		} else if err != nil {
			return count, findings, err
		}
		for _, object := range page.Items {
			findings = append(findings, heldByObject(decoded, object)...)
		}
		more, err := checkPage(ctx, decoded, versions, page.Items)
		if err != nil {
			return count, unchecked(err), nil
		}
		count += len(page.Items)
		findings = append(findings, more...)
		next = page.Metadata.Continue
		if next == "" {
			return count, findings, nil
		}
	}
}

// listFailure words a server's failure to list one kind, or returns "". Its own message may quote an object.
func listFailure(err error) string {
	failure, ok := errors.AsType[*apierrors.StatusError](err)
	switch {
	case errors.Is(err, errNoList):
		return err.Error()
	case !ok, apierrors.IsUnauthorized(err), apierrors.IsForbidden(err), apierrors.IsTimeout(err),
		apierrors.IsServerTimeout(err):
		return ""
	case strings.Contains(failure.Status().Message, "conversion webhook"):
		return "its conversion webhook fails"
	}
	return fmt.Sprintf("the server answers with the status %d", failure.Status().Code)
}

var errNoList = errors.New("the server's answer is no list")

// versionsToCheck returns the version in which to list objects, and the indexes of the bundle's versions that they
// must fit: that one, and the one that will store them, unless a webhook converts to it.
func versionsToCheck(crd *schema.Unrolled, live *v1.CustomResourceDefinition) (listed string, versions []int) {
	for _, version := range live.Spec.Versions {
		if version.Served && (crd.Version(listed) < 0 || version.Storage && crd.Version(version.Name) >= 0) {
			listed = version.Name
		}
	}
	if listed == "" {
		return "", nil
	}
	byWebhook := conversion.HasWebhook(&crd.CRD)
	for i, version := range crd.Spec.Versions {
		if version.Name == listed || version.Storage && !byWebhook {
			versions = append(versions, i)
		}
	}
	return listed, versions
}

type page struct {
	Metadata metav1.ListMeta   `json:"metadata"`
	Items    []resource.Object `json:"items"`
}

// readPage lists a collection in all namespaces, from where the token points.
func (c *Cluster) readPage(ctx context.Context, collection, token string) (page, error) {
	request := c.client.untyped.Get().AbsPath(collection).Param("limit", strconv.Itoa(pageSize))
	if token != "" {
		request.Param("continue", token)
	}
	var p page
	reply, err := read(ctx, request)
	if expired, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsResourceExpired(err) &&
		expired.ErrStatus.Continue != "" {
		// The snapshot is gone, and the server offers to go on in a newer one.
		p.Metadata.Continue = expired.ErrStatus.Continue
		return p, nil
	}
	if err == nil && json.Unmarshal(reply, &p) != nil {
		err = errNoList
	}
	p.Items = slices.DeleteFunc(p.Items, func(object resource.Object) bool { return object == nil })
	return p, err
}

// checkPage reports a field once, in the first of the versions that objects to it.
func checkPage(
	ctx context.Context, decoded *schema.Unrolled, versions []int, objects []resource.Object,
) (diag.List, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	var findings diag.List
	reported := make([]diag.List, len(objects))
	for _, version := range versions {
		validator, err := resource.NewValidator(decoded, version, resource.Options{Only: objects, WithStatus: true})
		if err != nil {
			return nil, err
		}
		for i, object := range objects {
			object["apiVersion"] = decoded.Spec.Group + "/" + decoded.Spec.Versions[version].Name
			object["kind"] = decoded.Kind()
			fresh := slices.DeleteFunc(checkObject(ctx, decoded, version, validator, object),
				func(f diag.Finding) bool {
					return slices.ContainsFunc(reported[i], func(g diag.Finding) bool {
						return f.Code == g.Code && f.Path == g.Path
					})
				})
			reported[i] = append(reported[i], fresh...)
			findings = append(findings, fresh...)
		}
	}
	return findings, nil
}

// checkObject judges object as a new one, since on an update the server overlooks what has not changed. Each finding is
// at the line of the schema that causes it.
func checkObject(
	ctx context.Context, crd *schema.Unrolled, version int, validator *resource.Validator, object resource.Object,
) diag.List {
	root := crd.Roots[version]
	verdict := validator.Create(ctx, object)
	stored := &yamldoc.Document{Value: object}
	subject := stored.Text("kind") + " " +
		path.Join(stored.Text("metadata", "namespace"), stored.Text("metadata", "name"))
	finding := func(code, field, message string) diag.Finding {
		at := crd.SourceOf(version, root.PathOf(stored.Steps(field)), "")
		return diag.Errorf(at.Position, code, "%s %s", subject, message).About(stored.Resource()).WithPath(field)
	}

	var findings diag.List
	for _, field := range verdict.Unknown {
		findings = append(findings, finding(CodeObjectLost, field, "would lose "+field).
			WithHint("keep the field in the schema, or move its data before applying the bundle"))
	}
	if len(verdict.Refusals) == 0 {
		return findings
	}
	hint := "correct the object: the server would allow updates that leave this part alone, but could not restore it from a backup"
	if len(validator.Update(ctx, object, object).Refusals) > 0 {
		hint = "correct the object first: the server would refuse updates that do not correct it"
	}
	for _, cause := range verdict.Refusals {
		field := cause.Field
		message := violation(cause, root, stored.Steps(field))
		if field != "" {
			message = field + ": " + message
		}
		findings = append(findings, finding(CodeObjectRefused, field, "would be refused: "+message).WithHint(hint))
	}
	return findings
}
