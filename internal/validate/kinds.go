package validate

import (
	"strings"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// kindIndex tells a bundle's kinds from those of other projects, which may share its groups, and from misspellings.
type kindIndex struct {
	crds   []*schema.Unrolled
	byKind map[runtimeschema.GroupKind]*schema.Unrolled
}

func newKindIndex(crds []*schema.Unrolled) kindIndex {
	index := kindIndex{crds, map[runtimeschema.GroupKind]*schema.Unrolled{}}
	for _, crd := range crds {
		index.byKind[runtimeschema.GroupKind{Group: crd.Spec.Group, Kind: crd.Kind()}] = crd
	}
	return index
}

func (x kindIndex) crdOf(d *yamldoc.Document) *schema.Unrolled {
	group, _, _ := strings.Cut(d.Text("apiVersion"), "/")
	return x.byKind[runtimeschema.GroupKind{Group: group, Kind: d.Text("kind")}]
}

// resolve returns the CRD and version of a document, or a mistake in its kind, or neither for another project's.
func (x kindIndex) resolve(d *yamldoc.Document) (*schema.Unrolled, int, *diag.Finding) {
	apiVersion := d.Text("apiVersion")
	kind := d.Text("kind")
	group, versionName, hasGroup := strings.Cut(apiVersion, "/")
	mistake := func(key, code, format string, args ...any) (*schema.Unrolled, int, *diag.Finding) {
		return nil, 0, new(diag.Errorf(d.Position(key), code, format, args...).WithPath(key))
	}
	if crd := x.crdOf(d); crd != nil {
		if version := crd.Version(versionName); version >= 0 && crd.Spec.Versions[version].Served {
			return crd, version, nil
		}
		return mistake("apiVersion", "version-not-served", "%s is not served in %s: use %s", kind, apiVersion,
			servedVersions(crd))
	}

	var nearest *schema.Unrolled
	least := 0
	for _, crd := range x.crds {
		kindGap := diag.Distance(kind, crd.Kind())
		groupGap := diag.Distance(group, crd.Spec.Group)
		switch {
		case kind == "" && group == crd.Spec.Group:
			return mistake("kind", "unknown-kind", "the document has no kind")
		case kind == crd.Kind() && !hasGroup && apiVersion != "v1":
			// v1 is the core group, whose kinds a CRD may share a name with.
			return mistake("apiVersion", "unknown-kind", "%s needs the apiVersion %s, not %q", kind,
				servedVersions(crd), apiVersion)
		case kindGap <= min(2, len(crd.Kind())/3) && groupGap <= 2 && hasGroup &&
			(nearest == nil || kindGap+groupGap < least):
			nearest = crd
			least = kindGap + groupGap
		}
	}
	switch {
	case nearest == nil:
		return nil, 0, nil
	case nearest.Kind() != kind:
		return mistake("kind", "unknown-kind", "unknown kind %q: did you mean %q?", kind, nearest.Kind())
	}
	return mistake("apiVersion", "unknown-kind", "unknown group %q: did you mean %q?", group, nearest.Spec.Group)
}

func servedVersions(crd *schema.Unrolled) string {
	var served []string
	for _, version := range crd.Spec.Versions {
		if version.Served {
			served = append(served, crd.Spec.Group+"/"+version.Name)
		}
	}
	return strings.Join(served, " or ")
}
