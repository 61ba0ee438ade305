// Package kinds tells a misspelt apiVersion or kind from that of another project, which may share a group or a kind's name.
package kinds

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Kind is one that a server has.
type Kind struct {
	Group, Name string
	// Served are its versions.
	Served []string
}

// Of returns the kind that a CRD defines.
func Of(crd *yamldoc.Document) Kind {
	k := Kind{Group: crd.Text("spec", "group"), Name: crd.Text("spec", "names", "kind")}
	for _, version := range crd.Items("spec", "versions") {
		if version.At("served") == true {
			k.Served = append(k.Served, version.Text("name"))
		}
	}
	return k
}

// APIVersions returns those that are served, for a message.
func (k Kind) APIVersions() string {
	var all []string
	for _, version := range k.Served {
		all = append(all, path.Join(k.Group, version))
	}
	return cmp.Or(strings.Join(all, " or "), "another kind")
}

// Mistake is why a document may be meant as a known kind.
type Mistake struct {
	// Key is apiVersion or kind.
	Key      string
	Severity diag.Severity
	Message  string
}

// At returns the finding in a document.
func (m *Mistake) At(d *yamldoc.Document, code string) diag.Finding {
	f := diag.Errorf(d.Position(m.Key), code, "%s", m.Message).WithPath(m.Key).About(d.Resource())
	f.Severity = m.Severity
	return f
}

// Misnamed takes an apiVersion and a kind that are not known. It returns nil if they are plainly another project's.
func Misnamed(apiVersion, kind string, known []Kind) *Mistake {
	group, _, hasGroup := strings.Cut(apiVersion, "/")
	mistake := func(key, format string, args ...any) *Mistake {
		return &Mistake{key, diag.Error, fmt.Sprintf(format, args...)}
	}
	isKnownGroup := slices.ContainsFunc(known, func(k Kind) bool { return hasGroup && k.Group == group })
	if kind == "" && isKnownGroup {
		return mistake("kind", "the document has no kind")
	}

	var nearest, namesake *Kind
	least := 0
	for i, k := range known {
		if k.Name == kind && (namesake == nil || diag.Distance(group, k.Group) < diag.Distance(group, namesake.Group)) {
			namesake = &known[i]
		}
		kindGap := diag.Distance(kind, k.Name)
		if !hasGroup || kindGap > min(2, len(k.Name)/3) {
			continue
		}
		if groupGap := diag.Distance(group, k.Group); groupGap <= 2 && (nearest == nil || kindGap+groupGap < least) {
			nearest = &known[i]
			least = kindGap + groupGap
		}
	}
	switch {
	case nearest != nil && nearest.Name == kind:
		return mistake("apiVersion", "unknown group %q: did you mean %q?", group, nearest.Group)
	case namesake != nil && (!hasGroup || isKnownGroup):
		return mistake("apiVersion", "%s needs the apiVersion %s, not %q", kind, namesake.APIVersions(), apiVersion)
	case nearest != nil:
		return mistake("kind", "unknown kind %q: did you mean %q?", kind, nearest.Name)
	case namesake != nil:
		doubt := mistake("apiVersion", "no CRD has %s in the group %q, so it is not checked: did you mean %q?", kind,
			group, namesake.Group)
		doubt.Severity = diag.Warning
		return doubt
	}
	return nil
}
