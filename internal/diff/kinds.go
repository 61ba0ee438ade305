package diff

import (
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// bundles pairs the CRDs by name, or else by group and kind, and returns all that differs.
func (d *differ) bundles(before, after *Bundle) []*subject {
	var subjects []*subject
	added := slices.Clone(after.CRDs)
	named := func(crds []*schema.Unrolled, name string) int {
		return slices.IndexFunc(crds, func(crd *schema.Unrolled) bool { return crd.Meta.Name == name })
	}
	for _, old := range before.CRDs {
		i := named(added, old.Meta.Name)
		if i < 0 {
			i = slices.IndexFunc(added, func(crd *schema.Unrolled) bool {
				return crd.Spec.Group == old.Spec.Group && crd.Kind() == old.Kind() &&
					named(before.CRDs, crd.Meta.Name) < 0
			})
		}
		if i < 0 {
			s := newOutline(old, old, "")
			s.note(Breaking, CRDRemoved, "all objects of the kind will be deleted with their CRD",
				text(old.Meta.Name)+" is gone", "metadata", "name")
			subjects = append(subjects, s)
			continue
		}
		crd := added[i]
		added = slices.Delete(added, i, i+1)
		subjects = slices.Concat(subjects, []*subject{kind(old, crd)}, d.versions(old, crd),
			foreignChanges(old, crd, before.foreign[old], after.foreign[crd]))
	}
	for _, crd := range added {
		s := newOutline(crd, crd, "")
		s.note(Safe, CRDAdded, "the kind is new", "", "metadata", "name")
		subjects = slices.Concat(subjects, []*subject{s}, foreignChanges(crd, crd, nil, after.foreign[crd]))
	}
	return subjects
}

// newOutline returns a subject for edits outside the schemas.
func newOutline(before, after *schema.Unrolled, version string) *subject {
	return &subject{before: before, after: after, version: version, pair: &pair{}}
}

// note adds an edit at a path in the new CRD's document.
func (s *subject) note(level Level, rule Rule, effect, cause string, at ...any) {
	s.pair.add(edit{level: level, rule: rule, effect: effect, cause: cause, position: s.after.Position(at...)})
}

// specOf returns a CRD's spec with the server's defaults.
func specOf(crd *schema.Unrolled) *v1.CustomResourceDefinitionSpec {
	spec := crd.Spec.DeepCopy()
	v1.SetDefaults_CustomResourceDefinitionSpec(spec)
	if c := spec.Conversion; c.Webhook != nil && c.Webhook.ClientConfig != nil &&
		c.Webhook.ClientConfig.Service != nil {
		v1.SetDefaults_ServiceReference(c.Webhook.ClientConfig.Service)
	}
	return spec
}

// kind compares what all the versions of a CRD share.
func kind(old, crd *schema.Unrolled) *subject {
	s := newOutline(old, crd, "")
	before := specOf(old)
	after := specOf(crd)
	if before.Scope != after.Scope {
		s.note(Breaking, ScopeChanged,
			"the server will refuse the update, and the objects must be deleted and made again",
			transition("the scope", quoted(string(before.Scope)), quoted(string(after.Scope))), "spec", "scope")
	}
	if before.Group != after.Group {
		s.note(Breaking, NamesChanged, "manifests with the old group will be refused",
			transition("the group", quoted(before.Group), quoted(after.Group)), "spec", "group")
	}
	s.names(before.Names, after.Names)

	if text(before.Conversion) != text(after.Conversion) {
		cause := "the webhook's settings have changed"
		if was, is := before.Conversion.Strategy, after.Conversion.Strategy; was != is {
			cause = transition("the strategy", quoted(string(was)), quoted(string(is)))
		}
		s.note(Review, ConversionChanged, "objects may convert differently between versions", cause, "spec",
			"conversion")
	}
	if before.PreserveUnknownFields && !after.PreserveUnknownFields {
		s.note(Breaking, SubtreeClosed, "stored fields that the schema does not declare will be pruned",
			"preserveUnknownFields is now off", "spec", "preserveUnknownFields")
	} else if after.PreserveUnknownFields && !before.PreserveUnknownFields {
		s.note(Review, SubtreeOpened, "the server will refuse the CRD unless the stored one has it too",
			"preserveUnknownFields is now on", "spec", "preserveUnknownFields")
	}
	return s
}

func (s *subject) names(before, after v1.CustomResourceDefinitionNames) {
	for _, name := range []struct {
		key, before, after string
		level              Level
		effect             string
	}{
		{"kind", before.Kind, after.Kind, Breaking, "manifests with the old kind will be refused"},
		{
			"plural", before.Plural, after.Plural, Breaking,
			"this is another CRD, with other URLs and none of the stored objects",
		},
		{"listKind", before.ListKind, after.ListKind, Breaking, "typed clients will fail to read lists"},
		{"singular", before.Singular, after.Singular, Review, "kubectl commands with the old name may fail"},
	} {
		if name.before != name.after {
			s.note(name.level, NamesChanged, name.effect, transition(name.key, quoted(name.before), quoted(name.after)),
				"spec", "names", name.key)
		}
	}
	aliases := func(key, noun string, before, after []string) {
		for _, name := range minus(before, after) {
			s.note(Review, NamesChanged, "kubectl will no longer find the kind by that name",
				transition(noun, text(name), ""), "spec", "names", key)
		}
		for _, name := range minus(after, before) {
			s.note(Safe, NamesChanged, "kubectl knows one more name", transition(noun, "", text(name)), "spec", "names",
				key)
		}
	}
	aliases("shortNames", "the short name", before.ShortNames, after.ShortNames)
	aliases("categories", "the category", before.Categories, after.Categories)
}
