package adopt

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// toolAnnotation names the release of controller-tools, so its value is never reproduced.
const toolAnnotation = "controller-gen.kubebuilder.io/version"

// frameEdits collects the changes outside the schemas, in parts so small that several kinds can share one.
type frameEdits struct {
	kind  string
	parts []patches.Patch
}

func (e *frameEdits) add(version, what string, edit patches.CRDEdit) {
	e.parts = append(e.parts, patches.Patch{Kind: e.kind, Version: version, CRD: &edit, Reason: what})
}

// patchFrames reproduces all that is outside the schemas.
func (a *adoption) patchFrames(crds []*schema.CRD) {
	shipped := a.allShipped()
	a.cfg.OmitToolVersion = !slices.ContainsFunc(shipped, func(crd *schema.CRD) bool {
		return crd.Meta.Annotations[toolAnnotation] != ""
	})
	a.cfg.Conversion = conversionSetting(shipped)
	labels := func(crd *schema.CRD) map[string]string { return crd.Meta.Labels }
	annotations := func(crd *schema.CRD) map[string]string {
		entries := maps.Clone(crd.Meta.Annotations)
		delete(entries, toolAnnotation)
		if a.cfg.Conversion.Covers(crd) && a.cfg.Conversion.Certificate != "" {
			delete(entries, conversion.InjectCA)
		}
		return entries
	}
	a.cfg.Labels = addedToAll(crds, shipped, labels)
	a.cfg.Annotations = addedToAll(crds, shipped, annotations)

	var edits frameEdits
	for _, ours := range crds {
		theirs := &a.shipped[ours.Meta.Name].CRD
		edits.kind = kindName(ours, crds)
		if entries := entryEdits(labels(ours), a.cfg.Labels, labels(theirs)); entries != nil {
			edits.add("", "labels", patches.CRDEdit{Labels: entries})
		}
		if entries := entryEdits(annotations(ours), a.cfg.Annotations, annotations(theirs)); entries != nil {
			edits.add("", "annotations", patches.CRDEdit{Annotations: entries})
		}
		if ours.Spec.Scope != theirs.Spec.Scope {
			edits.add("", "scope", patches.CRDEdit{Scope: theirs.Spec.Scope})
		}
		if conversion.HasWebhook(theirs) && a.cfg.Conversion == nil {
			edits.add("", "conversion webhook", patches.CRDEdit{Conversion: theirs.Spec.Conversion})
		}
		edits.names(ours.Spec.Names, theirs.Spec.Names)
		a.patchVersions(&edits, ours, theirs)
	}
	a.cfg.Patches = append(a.cfg.Patches, edits.joined()...)
}

// addedToAll returns the entries that every shipped CRD has, and that some of ours lack.
func addedToAll(ours, shipped []*schema.CRD, entriesOf func(*schema.CRD) map[string]string) map[string]string {
	common := maps.Clone(entriesOf(shipped[0]))
	maps.DeleteFunc(common, func(key, value string) bool {
		lacks := func(crd *schema.CRD) bool {
			other, has := entriesOf(crd)[key]
			return !has || other != value
		}
		return slices.ContainsFunc(shipped, lacks) || !slices.ContainsFunc(ours, lacks)
	})
	return common
}

func entryEdits(ours, common, shipped map[string]string) map[string]*string {
	var edits map[string]*string
	for key, value := range shipped {
		_, isCommon := common[key]
		if own, has := ours[key]; !isCommon && (!has || own != value) {
			edits = withEntry(edits, key, new(value))
		}
	}
	for key := range ours {
		if _, has := shipped[key]; !has {
			edits = withEntry(edits, key, nil)
		}
	}
	return edits
}

// conversionSetting returns the setting that gives every shipped CRD exactly its webhook, or nil.
func conversionSetting(shipped []*schema.CRD) *config.Conversion {
	var setting *config.Conversion
	var kinds []string
	isEveryKind := true
	for _, crd := range shipped {
		isEveryKind = isEveryKind && conversion.HasWebhook(crd) == (len(crd.Roots) > 1)
		if !conversion.HasWebhook(crd) {
			continue
		}
		service := conversion.Service(crd)
		if service == nil || service.Path == nil {
			return nil
		}
		own := &config.Conversion{
			Service:     &config.Service{Name: service.Name, Namespace: service.Namespace, Port: service.Port},
			Certificate: crd.Meta.Annotations[conversion.InjectCA],
		}
		if *service.Path != "/convert" {
			own.Service.Path = *service.Path
		}
		setting = cmp.Or(setting, own)
		if !sameJSON(setting, own) || !own.IsValid() || !sameJSON(own.Webhook(), crd.Spec.Conversion) {
			return nil
		}
		kinds = append(kinds, kindName(crd, shipped))
	}
	if setting != nil && !isEveryKind {
		setting.Kinds = kinds
	}
	return setting
}

func (e *frameEdits) names(ours, shipped v1.CustomResourceDefinitionNames) {
	changed := func(ours, shipped string) string {
		if ours == shipped {
			return ""
		}
		return shipped
	}
	names := patches.NamesEdit{
		Kind:       changed(ours.Kind, shipped.Kind),
		ListKind:   changed(ours.ListKind, cmp.Or(shipped.ListKind, shipped.Kind+"List")),
		Plural:     changed(ours.Plural, shipped.Plural),
		Singular:   changed(ours.Singular, cmp.Or(shipped.Singular, strings.ToLower(shipped.Kind))),
		ShortNames: changedList(ours.ShortNames, shipped.ShortNames),
	}
	if !reflect.ValueOf(names).IsZero() {
		e.add("", "names", patches.CRDEdit{Names: &names})
	}
	if categories := changedList(ours.Categories, shipped.Categories); categories != nil {
		e.add("", "categories", patches.CRDEdit{Names: &patches.NamesEdit{Categories: categories}})
	}
}

// changedList returns nil if the lists are the same, and else the shipped one, which is never nil.
func changedList[T comparable](ours, shipped []T) []T {
	if slices.Equal(ours, shipped) {
		return nil
	}
	return append([]T{}, shipped...)
}

func (a *adoption) patchVersions(edits *frameEdits, ours, shipped *schema.CRD) {
	for i, version := range shipped.Spec.Versions {
		if ours.Version(version.Name) < 0 {
			a.miss(shipped.Position("spec", "versions", i), "%s has no Go type for its version %s", shipped.Kind(),
				version.Name)
		}
	}
	// The versions that each edit is for, by what it keeps and by its JSON.
	type part struct{ what, text string }
	versions := map[part][]string{}
	var parts []part
	byText := map[string]patches.VersionEdit{}
	shared := 0
	for _, version := range ours.Spec.Versions {
		i := shipped.Version(version.Name)
		if i < 0 {
			a.cfg.Patches = append(a.cfg.Patches, patches.Patch{
				Kind: edits.kind, Version: version.Name, Remove: true,
				Reason: "Keeps this version out, as in the shipped CRD.",
			})
			continue
		}
		shared++
		for what, edit := range versionEdits(version, shipped.Spec.Versions[i]) {
			p := part{what, jsonText(edit)}
			byText[p.text] = edit
			if versions[p] == nil {
				parts = append(parts, p)
			}
			versions[p] = append(versions[p], version.Name)
		}
	}
	for _, p := range parts {
		if len(versions[p]) == shared {
			versions[p] = []string{""}
		}
		for _, version := range versions[p] {
			edits.add(version, p.what, patches.CRDEdit{VersionEdit: byText[p.text]})
		}
	}
}

// versionEdits yields each edit that a version needs, with what it keeps.
func versionEdits(ours, shipped v1.CustomResourceDefinitionVersion) iter.Seq2[string, patches.VersionEdit] {
	none := &v1.CustomResourceSubresources{}
	subresources := cmp.Or(shipped.Subresources, none)
	columns := changedList(ours.AdditionalPrinterColumns, shipped.AdditionalPrinterColumns)
	selectable := changedList(ours.SelectableFields, shipped.SelectableFields)
	warning := shipped.DeprecationWarning
	if ours.DeprecationWarning != nil && warning == nil {
		warning = new("")
	}
	all := []struct {
		what   string
		needed bool
		edit   patches.VersionEdit
	}{
		{"served versions", ours.Served != shipped.Served, patches.VersionEdit{Served: &shipped.Served}},
		{"storage version", !ours.Storage && shipped.Storage, patches.VersionEdit{Storage: new(true)}},
		{"deprecation",
			ours.Deprecated != shipped.Deprecated || !sameJSON(ours.DeprecationWarning, shipped.DeprecationWarning),
			patches.VersionEdit{Deprecated: &shipped.Deprecated, DeprecationWarning: warning}},
		{
			"subresources", !sameJSON(cmp.Or(ours.Subresources, none), subresources),
			patches.VersionEdit{Subresources: subresources},
		},
		{"printer columns", columns != nil, patches.VersionEdit{AdditionalPrinterColumns: columns}},
		{"selectable fields", selectable != nil, patches.VersionEdit{SelectableFields: selectable}},
	}
	return func(yield func(string, patches.VersionEdit) bool) {
		for _, candidate := range all {
			if candidate.needed && !yield(candidate.what, candidate.edit) {
				return
			}
		}
	}
}

// joined gives each part all the kinds that need it, and makes one patch of the parts for the same kinds.
func (e *frameEdits) joined() []patches.Patch {
	var all []patches.Patch
	var kept [][]string
	for _, part := range joinKinds(e.parts) {
		i := slices.IndexFunc(all, func(other patches.Patch) bool { return sameJSON(other.Selector, part.Selector) })
		if i < 0 {
			all = append(all, part)
			kept = append(kept, []string{part.Reason})
			continue
		}
		overlay(all[i].CRD, part.CRD)
		kept[i] = append(kept[i], part.Reason)
	}
	for i := range all {
		all[i].Reason = "Keeps the shipped " + listed(kept[i]) + "."
	}
	return all
}
