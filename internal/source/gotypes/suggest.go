package gotypes

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// synonyms are JSON Schema's words for what a marker does.
var synonyms = map[string]string{"oneof": "exactlyoneof", "anyof": "atleastoneof"}

// suggest returns a marker that was probably meant and that works in the place of an unknown one, or "".
func (b *builder) suggest(use markerUse) string {
	type guess struct {
		text     string
		distance int
	}
	var guesses []guess
	text := use.text[1:]
	// The name ends at one of the colons, or before the value.
	for end := min(strings.IndexAny(text+"=", "= "), len(text)); end > 0; end = strings.LastIndex(text[:end], ":") {
		name := strings.TrimRight(text[:end], ":.")
		rest := text[end:]
		for _, known := range markerNames() {
			if distance, near := nameDistance(name, known, use); near {
				guesses = append(guesses, guess{"+" + known + rest, distance})
				guesses = append(guesses, guess{"+" + known + "=" + strings.TrimLeft(rest, ":= "), distance})
				guesses = append(guesses, guess{"+" + known, distance + 1})
			}
		}
	}
	slices.SortStableFunc(guesses, func(x, y guess) int { return x.distance - y.distance })
	for _, g := range guesses {
		if working := b.working(g.text, use); working != "" {
			return working
		}
	}
	return keywordAsPatch(use)
}

func markerNames() []string {
	names := slices.Clone(otherGenerators)
	for _, definition := range registry().AllDefinitions() {
		names = append(names, definition.Name)
	}
	for key := range maps.Keys(patchOperations()) {
		names = append(names, patchPrefix[1:]+key)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// meaning is a marker's name without the prefixes that people mix up.
func meaning(name string) string {
	name = strings.ToLower(name)
	for _, prefix := range []string{"kubebuilder:", "k8s:", "validation:", "validations:"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return cmp.Or(synonyms[name], name)
}

// nameDistance ranks a known name as what a written one was meant to be. A marker without our prefixes may well be
// another tool's, and must be closer.
func nameDistance(written, known string, use markerUse) (distance int, near bool) {
	whole := diag.Distance(written, known)
	switch {
	case whole == 0:
		return 0, true
	case meaning(written) == meaning(known):
		isDeclarative := strings.HasPrefix(written, "k8s:") && strings.HasPrefix(known, "kubebuilder:validation:")
		return 2, isOurs(use.text) || isDeclarative
	case !isOurs(use.text):
		return 4, whole == 1 && len(known) >= len("optional")
	}
	// The prefix is no reason to allow more mistakes in the last word.
	_, last, _ := strings.CutLast(":"+known, ":")
	return 2 + 2*whole, whole <= min(3, 1+len(last)/4) && len(last) > 2 ||
		diag.Nearest(meaning(written), []string{meaning(known)}, 1) != nil && whole <= 2
}

// working returns a marker, or an equivalent of it, if it parses and fits where it is used. Otherwise it returns "".
func (b *builder) working(text string, use markerUse) string {
	if isForOtherGenerator(text) {
		return strings.TrimSuffix(text, "=")
	}
	if strings.HasPrefix(text, patchPrefix) {
		if _, err := parsePatchMarker(text); err != nil || use.owner == nil || fittingTargets(text) == nil {
			return ""
		}
		return text
	}
	var definition *markers.Definition
	for _, target := range use.targets {
		definition = cmp.Or(definition, registry().Lookup(text, target))
	}
	if definition == nil || strings.HasSuffix(text, "=") {
		return ""
	}
	if strings.HasSuffix(definition.Name, "OneOf") {
		text = withJSONNames(text, use.owner.shape)
	}
	value, err := parseMarker(definition, text)
	if err != nil {
		return ""
	}
	if _, ok := value.(crdmarkers.UniqueItems); ok {
		return b.uniqueItems(use) // The server refuses that keyword.
	}
	m := marker{name: definition.Name, value: value}
	if use.owner == nil || use.owner.shape == nil {
		return text
	}
	if !isOurs(use.text) && b.markersOf(use.owner).has(definition.Name) {
		return "" // Written twice, for two generators.
	}
	shape := use.owner.shape
	if len(b.underMarkers(shape, []marker{m}, use.owner).Hints.Faults) > len(shape.Hints.Faults) {
		return ""
	}
	return text
}

func (b *builder) uniqueItems(use markerUse) string {
	shape := use.owner.shape
	if shape == nil || shape.Type != schema.Array || b.fill(shape.Elem).Type == schema.Object ||
		b.markersOf(use.owner).has("listType") {
		return ""
	}
	return "+listType=set"
}

// withJSONNames rewrites the list of fields in a OneOf marker as the marker takes it.
func withJSONNames(text string, object *schema.Node) string {
	name, list, _ := strings.Cut(text, "=")
	names := strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(`,;{}" `, r) })
	for i, given := range names {
		for _, field := range cmp.Or(object, schema.Any()).Fields {
			if field.GoName == given {
				names[i] = field.Name
			}
		}
	}
	return name + "=" + strings.Join(names, ";")
}

// keywordAsPatch offers +crdpatch:set for a schema keyword that has no marker.
func keywordAsPatch(use markerUse) string {
	name, value, hasValue := strings.Cut(use.text[1:], "=")
	if !hasValue || use.owner == nil || !isOurs(use.text) {
		return ""
	}
	keywords := []string{"not", "allOf", "anyOf", "oneOf", "description"}
	i := slices.IndexFunc(keywords, func(keyword string) bool {
		return meaning(keyword) == meaning(strings.TrimSuffix(name, ":"))
	})
	const carrier = "+kubebuilder:default="
	parsed, err := parseMarker(registry().Lookup(carrier, markers.DescribesField), carrier+value)
	if i < 0 || err != nil {
		return ""
	}
	set, err := json.Marshal(map[string]any{keywords[i]: parsed.(crdmarkers.Default).Value})
	if err != nil || schema.UnmarshalStrict(set, &schema.Props{}) != nil {
		return ""
	}
	return patchPrefix + "set=" + string(set)
}
