package adopt

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// rounds bounds the comparisons. One patch can uncover the next: a type gets its fields, and then their checks.
const rounds = 4

// patchSchemas adds patches until the schemas are the shipped ones, but for the fixes.
func (a *adoption) patchSchemas(ctx context.Context) error {
	for round := 0; ; round++ {
		crds, _, err := a.api.With(a.cfg).CRDs(ctx)
		if err != nil {
			return err
		}
		c := a.compareSchemas(crds)
		a.fixes = c.fixes
		more := c.patches(schema.Roots(crds))
		if len(more) > 0 && round < rounds {
			a.addPatches(more)
			continue
		}
		for _, p := range c.differing {
			a.miss(p.shippedAt(), "%s %s differs from the shipped schema", p.kind, p.path())
		}
		if c.otherTexts > 0 {
			a.notes = append(a.notes,
				fmt.Sprintf("not reproduced: in %s, the description will be the Go comment, and not the shipped text",
					diag.Plural(c.otherTexts, "place")))
		}
		return nil
	}
}

// addPatches joins a patch to an earlier one that only chose the shape of the same selection.
func (a *adoption) addPatches(more []patches.Patch) {
	for _, patch := range more {
		i := slices.IndexFunc(a.cfg.Patches, func(earlier patches.Patch) bool {
			onlyShapes := sameJSON(earlier.Operations, patches.Operations{Open: true}) ||
				sameJSON(earlier.Operations, patches.Operations{UseFields: true})
			return onlyShapes && sameJSON(earlier.Selector, patch.Selector)
		})
		if i < 0 {
			a.cfg.Patches = append(a.cfg.Patches, patch)
			continue
		}
		overlay(&a.cfg.Patches[i].Operations, patch.Operations)
		a.cfg.Patches[i].Reason = reasonFor(a.cfg.Patches[i].Operations)
	}
}

// place is one path in one version of a kind.
type place struct {
	kind, version string
	shipped       *schema.Unrolled
	parent        *place
	step          string
	node          *schema.Node
	// needs are the operations that make node the shipped one, and key is their JSON, or "" for none.
	needs patches.Operations
	key   string
	// undescribed says that a place above needs dropDescriptions.
	undescribed bool
}

func (p *place) path() schema.Path {
	if p.parent == nil {
		return nil
	}
	return append(p.parent.path(), p.step)
}

func (p *place) inStatus() bool { return p.parent != nil && p.path()[0] == "status" }

func (p *place) shippedAt() diag.Position {
	version := p.shipped.Version(p.version)
	path := p.path()
	for p.shipped.Roots[version].At(path) == nil {
		path = path[:len(path)-1]
	}
	return p.shipped.SourceOf(version, path, "type").Position
}

// isRecursion reports whether the node's Go type is also that of a place above it.
func (p *place) isRecursion() bool {
	for above := p.parent; above != nil; above = above.parent {
		if p.node.Origin.Type.Name != "" && above.node.Origin.Type == p.node.Origin.Type {
			return true
		}
	}
	return false
}

// comparison holds every place that both sides have.
type comparison struct {
	places, differing []*place
	fixes             map[fix]int
	// otherTexts counts the descriptions that differ.
	otherTexts int
	// shippedTexts counts the descriptions below a node. It is nil if no CRD has any.
	shippedTexts func(*schema.Node) int
}

func (a *adoption) compareSchemas(crds []*schema.CRD) *comparison {
	c := &comparison{fixes: map[fix]int{}}
	if isDescribed(a.allShipped()) {
		c.shippedTexts = schema.Memo(func(n *schema.Node, textsIn func(*schema.Node) int) int {
			texts := 0
			for _, child := range n.Children() {
				texts += min(len(child.Description), 1) + textsIn(child)
			}
			return texts
		})
	}
	a.eachVersion(crds, func(crd *schema.CRD, version int, shipped *schema.Node) {
		c.compare(&place{
			kind: kindName(crd, crds), version: crd.Spec.Versions[version].Name,
			shipped: a.shipped[crd.Meta.Name], node: crd.Roots[version],
		}, shipped)
	})
	return c
}

// compare takes a nil for a field that is not shipped.
func (c *comparison) compare(p *place, shipped *schema.Node) {
	c.places = append(c.places, p)
	sameShape := c.compareShape(p, shipped)
	if sameShape {
		c.compareKeywords(p, shipped)
		c.compareFields(p, shipped)
		c.compareText(p, shipped)
	}
	if !reflect.ValueOf(p.needs).IsZero() {
		p.key = jsonText(p.needs)
		c.differing = append(c.differing, p)
	}
	if !sameShape {
		return
	}
	for step, child := range p.node.Children() {
		if shipped.Child(step) == nil && (step == schema.Each || p.needs.KeepFields != nil || isMetadata(p.node)) {
			continue
		}
		below := *p
		below.parent = p
		below.step = step
		below.node = child
		below.needs = patches.Operations{}
		below.key = ""
		below.undescribed = p.undescribed || p.needs.DropDescriptions
		c.compare(&below, shipped.Child(step))
	}
}

func isMetadata(n *schema.Node) bool { return n.Origin.Is(schema.ObjectMetaType) && len(n.Fields) > 0 }

// compareShape reports whether both are the same kind of value, so that their parts can be compared.
func (c *comparison) compareShape(p *place, shipped *schema.Node) bool {
	ours := p.node
	if shipped == nil {
		p.needs.Remove = true
		return false
	}
	theirs := flattened(shipped.Props)
	isEmpty := len(shipped.Fields) == 0 && shipped.Elem == nil && theirs.AdditionalProperties == nil
	hasParts := len(ours.Fields) > 0 || ours.Elem != nil
	prunesAll := isEmpty && !shipped.KeepsUnknown() && theirs.Type == schema.Object
	switch {
	case isEmpty && jsonText(theirs) == "{}", prunesAll && p.isRecursion():
		c.fixes[fixRecursion]++
	case prunesAll && ours.KeepsUnknown() && ours.Type == "", theirs.Format == "byte" && ours.KeepsUnknown():
		c.fixes[fixFreeForm]++
	case ours.XIntOrString && (theirs.Type == schema.String || theirs.Type == schema.Integer) &&
		!strings.HasPrefix(ours.Origin.Type.Package, "k8s.io/"):
		c.fixes[fixJSONMethods]++
	case ours.Hints.Problem != nil && !isEmpty && ours.ByFields() != nil && ours.ByFields().Type == theirs.Type:
		p.needs.UseFields = true
	case ours.Type != theirs.Type, (ours.Elem == nil) != (shipped.Elem == nil) && !isEmpty:
		p.needs.Set = replacement(ours, shipped)
	case isEmpty && hasParts && shipped.KeepsUnknown() && ours.Type == schema.Object:
		p.needs.Open = true
	default:
		return true
	}
	return false
}

// replacement returns what set needs to turn one schema into another.
func replacement(ours, shipped *schema.Node) map[string]json.RawMessage {
	var keywords map[string]json.RawMessage
	_ = json.Unmarshal(schemaJSON(shipped), &keywords) // It is an object.
	delete(keywords, "description")
	for _, entry := range ours.Entries() {
		if keywords[entry.Key] == nil {
			keywords[entry.Key] = null
		}
	}
	if ours.Type == shipped.Type && ours.Elem != nil && shipped.Elem == nil {
		keywords[ours.ElemKeyword()] = null
	}
	return keywords
}

func schemaJSON(n *schema.Node) json.RawMessage {
	return json.RawMessage(jsonText(schema.Converter()(n)))
}

func (c *comparison) compareFields(p *place, shipped *schema.Node) {
	var kept []string
	for _, field := range shipped.Fields {
		if p.node.Child(field.Name) != nil {
			kept = append(kept, field.Name)
		} else {
			p.needs.AddFields = withEntry(p.needs.AddFields, field.Name, schemaJSON(field.Node))
		}
	}
	switch extra := len(p.node.Fields) - len(kept); {
	case extra > 0 && isMetadata(p.node):
		c.fixes[fixMetadata]++
	case extra > 2 && len(kept) > 0 && extra >= len(kept)/2:
		p.needs.KeepFields = kept
	}
	if shipped.Elem == nil && p.node.Elem != nil {
		c.fixes[fixFreeForm]++
	}

	theirs := flattened(shipped.Props).Required
	for _, name := range kept {
		switch isRequired := slices.Contains(theirs, name); {
		case isRequired == slices.Contains(p.node.Required, name):
		case !isRequired:
			p.needs.Optional = append(p.needs.Optional, name)
		case p.node.Child(name).Origin.Nilable && p.inStatus():
			c.fixes[fixNil]++
		default:
			p.needs.Required = append(p.needs.Required, name)
		}
	}
	for name := range p.needs.AddFields {
		if slices.Contains(theirs, name) {
			p.needs.Required = append(p.needs.Required, name)
		}
	}
	slices.Sort(p.needs.Required)
}

// compareText finds the subtrees from which a script has taken the descriptions.
func (c *comparison) compareText(p *place, shipped *schema.Node) {
	if c.shippedTexts == nil || p.undescribed || isMetadata(p.node) {
		return
	}
	sameWords := slices.Equal(strings.Fields(p.node.Description), strings.Fields(shipped.Description))
	if shipped.Description != "" && !sameWords && len(p.path()) > 1 {
		c.otherTexts++
	}
	// A few may be comments that are newer than the CRDs.
	const several = 5
	p.needs.DropDescriptions = c.shippedTexts(shipped) == 0 && commentsBelow(p.node, shipped) >= several
}

// commentsBelow counts the shipped fields that have a Go comment of their own.
func commentsBelow(ours, shipped *schema.Node) int {
	count := 0
	for step, below := range shipped.Children() {
		child := ours.Child(step)
		if child == nil || isMetadata(child) {
			continue
		}
		if step != schema.Each && child.Description != "" && child.Description != child.Origin.TypeDoc {
			count++
		}
		count += commentsBelow(child, below)
	}
	return count
}
