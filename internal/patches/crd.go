package patches

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// CRDEdit changes a CRD outside its schemas. The keys are those of a CustomResourceDefinition.
type CRDEdit struct {
	// Labels and Annotations are added to those of the CRD. A null removes one.
	Labels      map[string]*string           `json:"labels,omitempty"`
	Annotations map[string]*string           `json:"annotations,omitempty"`
	Names       *NamesEdit                   `json:"names,omitempty"`
	Scope       v1.ResourceScope             `json:"scope,omitempty"`
	Conversion  *v1.CustomResourceConversion `json:"conversion,omitempty"`
	VersionEdit
}

// NamesEdit replaces the names that it sets.
type NamesEdit struct {
	Kind       string   `json:"kind,omitempty"`
	ListKind   string   `json:"listKind,omitempty"`
	Plural     string   `json:"plural,omitempty"`
	Singular   string   `json:"singular,omitempty"`
	ShortNames []string `json:"shortNames,omitzero"`
	Categories []string `json:"categories,omitzero"`
}

// VersionEdit replaces what it sets, in each selected version.
type VersionEdit struct {
	Served *bool `json:"served,omitempty"`
	// Storage set to true also clears that of the other versions.
	Storage                  *bool                               `json:"storage,omitempty"`
	Deprecated               *bool                               `json:"deprecated,omitempty"`
	DeprecationWarning       *string                             `json:"deprecationWarning,omitempty"`
	Subresources             *v1.CustomResourceSubresources      `json:"subresources,omitempty"`
	AdditionalPrinterColumns []v1.CustomResourceColumnDefinition `json:"additionalPrinterColumns,omitzero"`
	SelectableFields         []v1.SelectableField                `json:"selectableFields,omitzero"`
}

// editsCRD reports whether the patch has work outside the schemas.
func (patch Patch) editsCRD() bool { return patch.CRD != nil || patch.removesVersion() }

func (patch Patch) removesVersion() bool {
	return patch.Remove && patch.isWhole() && patch.Version != ""
}

// EditCRDs applies crd, and removes versions. Patches select a kind by the name that it had before. It reports as
// Reshape does.
func (s Set) EditCRDs(crds []*schema.CRD, report func(diag.Finding)) []*schema.CRD {
	edited := slices.Clone(crds)
	p := patcher{report: report}
	for _, j := range s.jobs() {
		if !j.editsCRD() {
			continue
		}
		_, err := j.roots(crds)
		if err == nil && !j.isWhole() {
			err = errors.New("crd edits a whole kind or version: select only by kind and version")
		}
		for i, crd := range crds {
			if err == nil && j.selectsKind(crd) && (j.Version == "" || edited[i].Version(j.Version) >= 0) {
				edited[i], err = j.editCRD(edited[i])
			}
		}
		p.reportFailure(j, err)
	}
	return edited
}

func (patch Patch) editCRD(original *schema.CRD) (*schema.CRD, error) {
	crd := new(*original)
	crd.Spec = *original.Spec.DeepCopy()
	if patch.removesVersion() {
		if len(crd.Roots) == 1 {
			return original, fmt.Errorf("%s is the only version of %s: list the kind under skipKinds", patch.Version,
				crd.Kind())
		}
		return withoutVersion(crd, crd.Version(patch.Version)), nil
	}

	edit := patch.CRD
	crd.Meta.Labels = editedEntries(crd.Meta.Labels, edit.Labels)
	crd.Meta.Annotations = editedEntries(crd.Meta.Annotations, edit.Annotations)
	crd.Spec.Scope = cmp.Or(edit.Scope, crd.Spec.Scope)
	crd.Spec.Conversion = cmp.Or(edit.Conversion, crd.Spec.Conversion)
	if edit.Names != nil {
		edit.Names.apply(&crd.Spec.Names)
		crd.Meta.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
	}
	for i := range crd.Spec.Versions {
		version := &crd.Spec.Versions[i]
		if patch.Version == "" || patch.Version == version.Name {
			edit.apply(version)
		} else if edit.Storage != nil && *edit.Storage {
			version.Storage = false
		}
	}
	return crd, nil
}

// withoutVersion changes crd, and the array of its versions.
func withoutVersion(crd *schema.CRD, removed int) *schema.CRD {
	crd.Spec.Versions = slices.Delete(crd.Spec.Versions, removed, removed+1)
	crd.Roots = slices.Delete(slices.Clone(crd.Roots), removed, removed+1)
	if len(crd.Roots) == 1 {
		crd.Spec.Versions[0].Storage = true
	}
	before := *crd
	crd.Locate = func(path ...any) diag.Position {
		if len(path) > 2 && path[1] == "versions" {
			if index, ok := path[2].(int); ok && index >= removed {
				path = slices.Concat(path[:2], []any{index + 1}, path[3:])
			}
		}
		return before.Position(path...)
	}
	return crd
}

func editedEntries(entries map[string]string, edits map[string]*string) map[string]string {
	edited := map[string]string{}
	maps.Copy(edited, entries)
	for key, value := range edits {
		delete(edited, key)
		if value != nil {
			edited[key] = *value
		}
	}
	return edited
}

func (e *NamesEdit) apply(names *v1.CustomResourceDefinitionNames) {
	names.Kind = cmp.Or(e.Kind, names.Kind)
	names.ListKind = cmp.Or(e.ListKind, names.ListKind)
	names.Plural = cmp.Or(e.Plural, names.Plural)
	names.Singular = cmp.Or(e.Singular, names.Singular)
	if e.ShortNames != nil {
		names.ShortNames = e.ShortNames
	}
	if e.Categories != nil {
		names.Categories = e.Categories
	}
}

func (e VersionEdit) apply(version *v1.CustomResourceDefinitionVersion) {
	version.Served = *cmp.Or(e.Served, &version.Served)
	version.Storage = *cmp.Or(e.Storage, &version.Storage)
	version.Deprecated = *cmp.Or(e.Deprecated, &version.Deprecated)
	version.DeprecationWarning = cmp.Or(e.DeprecationWarning, version.DeprecationWarning)
	if !version.Deprecated && e.DeprecationWarning == nil ||
		e.DeprecationWarning != nil && *e.DeprecationWarning == "" {
		version.DeprecationWarning = nil
	}
	version.Subresources = cmp.Or(e.Subresources, version.Subresources)
	if e.AdditionalPrinterColumns != nil {
		version.AdditionalPrinterColumns = e.AdditionalPrinterColumns
	}
	if e.SelectableFields != nil {
		version.SelectableFields = e.SelectableFields
	}
}
