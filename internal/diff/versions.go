package diff

import (
	"cmp"
	"math"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

type version = v1.CustomResourceDefinitionVersion

func (d *differ) versions(old, crd *schema.Unrolled) []*subject {
	subjects := []*subject{d.storage(old, crd)}
	for i, before := range old.Spec.Versions {
		s := newOutline(old, crd, before.Name)
		subjects = append(subjects, s)
		j := crd.Version(before.Name)
		if j < 0 {
			s.removed(before)
			continue
		}
		after := crd.Spec.Versions[j]
		switch {
		case before.Served && !after.Served:
			s.noteVersion(Breaking, VersionRemoved, "requests for this version will fail", "it is no longer served",
				"served")
		case after.Served && !before.Served:
			s.noteVersion(Safe, VersionAdded, "the version is now served", "", "served")
		case after.Served:
			d.endpoints(s, before, after)
		}
		switch p := d.compare(asResource(old.Roots[i]), asResource(crd.Roots[j])); {
		case p == nil:
		case before.Served && after.Served || before.Storage || after.Storage:
			subjects = append(subjects, &subject{old, crd, before.Name, p})
		case search(p, func(e edit) bool {
			return e.rule == DefaultChanged || e.rule == FieldRemoved || e.rule == SubtreeClosed
		}) != nil:
			s.noteVersion(Review, UnservedVersionChanged,
				"objects that are still stored in this version may be pruned or defaulted differently",
				"its schema has changed", "schema")
		}
	}
	for _, after := range crd.Spec.Versions {
		if old.Version(after.Name) < 0 {
			s := newOutline(old, crd, after.Name)
			s.noteVersion(Safe, VersionAdded, "the version is new", "", "name")
			subjects = append(subjects, s)
		}
	}
	return append(subjects, d.newLosses(old, crd)...)
}

// noteVersion is note for a key of the subject's version.
func (s *subject) noteVersion(level Level, rule Rule, effect, cause, key string) {
	s.note(level, rule, effect, cause, "spec", "versions", s.after.Version(s.version), key)
}

func (s *subject) removed(v version) {
	const stuck = "the server will refuse the CRD while status.storedVersions lists this version"
	level := Breaking
	effect := "requests for this version will fail"
	switch {
	case v.Served && v.Storage:
		effect += ", and " + stuck
	case v.Storage:
		effect = stuck
	case !v.Served:
		level = Review
		effect = stuck
	}
	s.note(level, VersionRemoved, effect, "it is gone", "spec", "versions")
}

// search returns a shortest path to an edit at or below p that wanted picks, or nil.
func search(p *pair, wanted func(edit) bool) *schema.Path {
	if p == nil {
		return nil
	}
	var path *schema.Path
	for _, s := range branches([]*subject{{pair: p}}, nil) {
		if i := slices.IndexFunc(s.pair.edits, wanted); i >= 0 {
			s.walkUp(s.pair.edits[i].field, func(_ *subject, first schema.Path) bool {
				path = &first
				return false
			})
			break
		}
	}
	return path
}

func (d *differ) storage(old, crd *schema.Unrolled) *subject {
	isStorage := func(v version) bool { return v.Storage }
	s := newOutline(old, crd, "")
	i := slices.IndexFunc(old.Spec.Versions, isStorage)
	j := slices.IndexFunc(crd.Spec.Versions, isStorage)
	name := func(crd *schema.Unrolled, index int) string {
		if index < 0 {
			return ""
		}
		return text(crd.Spec.Versions[index].Name)
	}
	if name(old, i) == name(crd, j) {
		return s
	}
	level := Review
	effect := "stored objects must be migrated before the old version can go, and a rollback must keep the new one"
	cause := transition("the storage version", name(old, i), name(crd, j))
	// Without a webhook, a write in any version is pruned by the schema of the storage version.
	if i >= 0 && j >= 0 && !conversion.HasWebhook(&crd.CRD) && !d.conversion.IsExternal(&crd.CRD) {
		if lost := conversion.Pruned(old.Roots[i], crd.Roots[j]); lost != nil {
			level = Breaking
			effect = "stored values will be pruned on the next write"
			cause += ", which does not keep " + lost[0].String() + ", and no webhook converts"
		}
	}
	s.note(level, StorageChanged, effect, cause, "spec", "versions", j, "storage")
	return s
}

// endpoints compares what a served version offers beside its schema.
func (d *differ) endpoints(s *subject, before, after version) {
	if after.Deprecated && !before.Deprecated {
		s.noteVersion(Safe, VersionDeprecated, "clients will get a warning", "the version is deprecated", "deprecated")
	} else if before.Deprecated && !after.Deprecated {
		s.noteVersion(Safe, VersionDeprecated, "clients will no longer get a warning", "the version is not deprecated",
			"name")
	}
	if !slices.Equal(sortedTexts(before.AdditionalPrinterColumns), sortedTexts(after.AdditionalPrinterColumns)) {
		s.noteVersion(Safe, ColumnsChanged, "kubectl get will print other columns", "", "additionalPrinterColumns")
	}
	for _, field := range minus(before.SelectableFields, after.SelectableFields) {
		s.noteVersion(Breaking, SelectableFieldChanged, "lists and watches that select by it will be refused",
			transition("the selectable field", text(field.JSONPath), ""), "selectableFields")
	}
	for _, field := range minus(after.SelectableFields, before.SelectableFields) {
		s.noteVersion(Safe, SelectableFieldChanged, "lists and watches can select by it",
			transition("the selectable field", "", text(field.JSONPath)), "selectableFields")
	}

	none := &v1.CustomResourceSubresources{}
	was := cmp.Or(before.Subresources, none)
	is := cmp.Or(after.Subresources, none)
	subresource := func(level Level, effect, cause string) {
		s.noteVersion(level, SubresourceChanged, effect, cause, "subresources")
	}
	root := s.before.Roots[s.before.Version(s.version)]
	switch {
	case (was.Status == nil) == (is.Status == nil):
	case is.Status == nil:
		subresource(Breaking, "writes to /status will fail", "the status subresource is gone")
	case d.below(root, "status") == nil:
		subresource(Safe, "status can be written through /status", "the status subresource is new")
	default:
		subresource(Breaking, "status will be ignored in creates and updates, and must be written through /status",
			"the status subresource is new")
	}
	switch {
	case text(was.Scale) == text(is.Scale):
	case is.Scale == nil:
		subresource(Breaking, "kubectl scale and autoscalers will fail", "the scale subresource is gone")
	case was.Scale != nil:
		subresource(Review, "kubectl scale and autoscalers will use other fields",
			transition("the scale subresource", text(was.Scale), text(is.Scale)))
	case d.fitsScale(s, is.Scale):
		subresource(Safe, "the kind can be scaled", "the scale subresource is new")
	default:
		subresource(Review,
			"objects will be refused unless their replicas are integers from 0 to 2147483647 and their selector is a string",
			transition("the scale subresource", "", text(is.Scale)))
	}
}

// fitsScale reports whether old objects pass the checks that the scale subresource adds to every write.
func (d *differ) fitsScale(s *subject, scale *v1.CustomResourceSubresourceScale) bool {
	always := func(path string, fits func(*schema.Node) bool) bool {
		steps := strings.Split(strings.TrimPrefix(path, "."), ".")
		n := s.before.Roots[s.before.Version(s.version)]
		for i, step := range steps {
			n = d.below(n, step)
			if n == nil {
				// Only a default can put a value here.
				added := s.after.Roots[s.after.Version(s.version)].At(steps[:i+1])
				return added == nil || added.Default == nil || i == len(steps)-1 && fits(added)
			}
			if n.Type != schema.Object && i < len(steps)-1 {
				return false
			}
		}
		return fits(n) && !n.Nullable
	}
	isCount := func(n *schema.Node) bool {
		return typeName(n) == schema.Integer && n.Minimum != nil && *n.Minimum >= 0 &&
			(n.Format == "int32" || n.Maximum != nil && *n.Maximum <= math.MaxInt32)
	}
	return always(scale.SpecReplicasPath, isCount) && always(scale.StatusReplicasPath, isCount) &&
		(scale.LabelSelectorPath == nil || always(*scale.LabelSelectorPath, func(n *schema.Node) bool {
			return typeName(n) == schema.String
		}))
}
