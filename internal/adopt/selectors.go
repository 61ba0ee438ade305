package adopt

import (
	"slices"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// selector is a [patches.Selector] that can be a key.
type selector struct{ goType, field, path, kind, version string }

// usage is what a selector picks: count places, which all need the operations with this key, unless they conflict.
type usage struct {
	key       string
	count     int
	conflicts bool
}

// chooser finds the selectors that pick a place.
type chooser struct {
	namer func(schema.TypeName) string
	// names has the Go types and the steps that a patch may name. Selectors for the other places are never needed.
	names      map[string]bool
	shortNames map[schema.TypeName]string
}

// patches returns as few patches as it can for the places that differ. A selector is used only if every place that it
// picks needs the same.
func (c *comparison) patches(roots []*schema.Node) []patches.Patch {
	ch := chooser{namer: patches.ShortNamer(roots), names: map[string]bool{}, shortNames: map[schema.TypeName]string{}}
	for _, p := range c.differing {
		ch.names[p.step] = true
		for _, t := range p.types() {
			ch.names[t.Name] = true
		}
	}
	usages := map[selector]usage{}
	for _, p := range c.places {
		for _, s := range ch.selectors(p) {
			u, known := usages[s]
			usages[s] = usage{key: p.key, count: u.count + 1, conflicts: u.conflicts || known && u.key != p.key}
		}
	}

	var all []patches.Patch
	chosen := map[selector]bool{}
	for _, p := range c.differing {
		candidates := slices.DeleteFunc(ch.selectors(p), func(s selector) bool {
			return usages[s].conflicts || !p.suits(s, ch)
		})
		if len(candidates) == 0 || slices.ContainsFunc(candidates, func(s selector) bool { return chosen[s] }) {
			continue
		}
		s := slices.MaxFunc(candidates, func(x, y selector) int { return usages[x].count - usages[y].count })
		chosen[s] = true
		all = append(all, patches.Patch{
			Type: s.goType, Field: s.field, Path: s.path, Kind: s.kind, Version: s.version,
			Operations: p.needs, Reason: reasonFor(p.needs),
		})
	}
	return joinKinds(all)
}

// types returns the Go types by which a selector picks the place: its own first.
func (p *place) types() []schema.TypeName {
	all := slices.Concat([]schema.TypeName{p.node.Origin.Type}, p.node.Origin.Aliases, p.node.Origin.Embeds)
	return slices.DeleteFunc(all, func(t schema.TypeName) bool { return t.Name == "" })
}

// suits is false where a selector gives the operations another meaning.
func (p *place) suits(s selector, ch chooser) bool {
	if s.goType == "" {
		return true
	}
	actsOnAll := p.needs.Open || p.needs.UseFields || p.needs.DropDescriptions
	return p.parent != nil && !p.needs.Remove && (!actsOnAll || s.goType == ch.shortNames[p.node.Origin.Type])
}

// selectors returns those that pick a place, in the order that a maintainer would prefer.
func (ch chooser) selectors(p *place) []selector {
	var wide []selector
	if ch.names[p.step] && ch.field(p) != "" {
		wide = append(wide, selector{field: ch.field(p)})
	}
	for _, t := range p.types() {
		if s := (selector{goType: ch.shortName(t)}); s.goType != "" && !slices.Contains(wide, s) {
			wide = append(wide, s)
		}
	}
	if len(wide) > 1 && wide[0].field != "" && len(p.node.Fields) > 0 {
		wide[0], wide[1] = wide[1], wide[0] // A struct is best known by its type.
	}
	if ch.names[p.step] {
		wide = append(wide, selector{path: p.path().String()})
	}
	// The uses of the type below one field.
	if own := ch.shortName(p.node.Origin.Type); own != "" {
		for above := p.parent; above != nil; above = above.parent {
			s := selector{goType: own, field: ch.field(above)}
			if above.step != schema.Each && s.field != "" && !slices.Contains(wide, s) {
				wide = append(wide, s)
			}
		}
	}
	var all []selector
	for _, narrow := range []selector{{}, {kind: p.kind}, {version: p.version}, {kind: p.kind, version: p.version}} {
		for _, s := range wide {
			s.kind = narrow.kind
			s.version = narrow.version
			if s != (selector{}) {
				all = append(all, s)
			}
		}
	}
	return all
}

// field returns the selector of the Go field that holds a place, or "".
func (ch chooser) field(p *place) string {
	suffix := ""
	for ; p.step == schema.Each; p = p.parent {
		suffix += schema.Each
	}
	if p.parent == nil {
		return ""
	}
	fields := p.parent.node.Fields
	field := fields[slices.IndexFunc(fields, func(f schema.Field) bool { return f.Name == p.step })]
	if field.Owner.Name == "" {
		return ""
	}
	return ch.anyShortName(field.Owner) + "." + field.GoName + suffix
}

func (ch chooser) shortName(t schema.TypeName) string {
	if !ch.names[t.Name] {
		return ""
	}
	return ch.anyShortName(t)
}

func (ch chooser) anyShortName(t schema.TypeName) string {
	if ch.shortNames[t] == "" {
		ch.shortNames[t] = ch.namer(t)
	}
	return ch.shortNames[t]
}

// joinKinds makes one patch of those that differ only in their kind.
func joinKinds(all []patches.Patch) []patches.Patch {
	var joined []patches.Patch
	index := map[string]int{}
	for _, patch := range all {
		rest := patch
		rest.Kind = ""
		i, known := index[jsonText(rest)]
		if !known || patch.Kind == "" {
			index[jsonText(rest)] = len(joined)
			joined = append(joined, patch)
			continue
		}
		if joined[i].Kind != "" {
			joined[i].Kinds = []string{joined[i].Kind}
			joined[i].Kind = ""
		}
		if joined[i].Kinds != nil {
			joined[i].Kinds = append(joined[i].Kinds, patch.Kind)
		}
	}
	return joined
}
