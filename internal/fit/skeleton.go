package fit

import (
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// use is a node, and all that the nodes above it mean for what must stay of it.
type use struct {
	node *schema.Node
	// listKeys are those of the list that holds the node, one on each line.
	listKeys string
	// named holds the paths below the node that the scale subresource or a selectable field names, one on each line.
	named string
	// inAtomic says that server-side apply replaces a value above the node whole.
	inAtomic bool
}

func rootUse(crd *schema.Unrolled, version int) use {
	v := crd.Spec.Versions[version]
	var paths []string
	for _, selectable := range v.SelectableFields {
		paths = append(paths, selectable.JSONPath)
	}
	if v.Subresources != nil && v.Subresources.Scale != nil {
		scale := v.Subresources.Scale
		paths = append(paths, scale.SpecReplicasPath, scale.StatusReplicasPath)
		if scale.LabelSelectorPath != nil {
			paths = append(paths, *scale.LabelSelectorPath)
		}
	}
	u := use{node: crd.Roots[version]}
	for _, path := range paths {
		u.named += path + ".\n"
	}
	return u
}

func (u use) child(step string, node *schema.Node) use {
	child := use{
		node: node, listKeys: strings.Join(u.node.XListMapKeys, "\n"), inAtomic: u.inAtomic || u.node.IsAtomic(),
	}
	for path := range strings.Lines(u.named) {
		if rest, ok := strings.CutPrefix(path, "."+step+"."); ok {
			child.named += "." + rest
		}
	}
	return child
}

func (u use) isListKey(name string) bool {
	return u.listKeys != "" && slices.Contains(strings.Split(u.listKeys, "\n"), name)
}

// skeleton is what stays of an object whose fields are no longer validated: the ways to all that decides what the
// server stores. Among unknown fields it applies no default, and server-side apply replaces every list and merges every
// map.
type skeleton struct {
	node *schema.Node
	size
	// needed says that the object above must declare it.
	needed bool
}

func (m *measures) skeleton(u use) skeleton {
	s, known := m.skeletons[u]
	if !known {
		s = m.newSkeleton(u)
		s.size = size{m.bare(s.node), m.nodes(s.node)}
		m.skeletons[u] = s
	}
	return s
}

func (m *measures) newSkeleton(u use) skeleton {
	n := u.node
	// A copy that unrolling made ends in an open object anyway.
	isCopy := n.Hints.Level > 0
	props := schema.Props{
		Type: n.Type, Nullable: n.Nullable, Default: n.Default, XIntOrString: n.XIntOrString,
		XMapType: n.XMapType, XEmbeddedResource: n.XEmbeddedResource,
	}
	merges := !u.inAtomic &&
		(n.Type == schema.Array && !n.IsAtomic() || n.Type == schema.Object && n.IsAtomic() || n.XEmbeddedResource)
	needed := u.named != "" || !isCopy && (merges || hasTellingDefault(n))
	if merges {
		props.XListType = n.XListType
		props.XListMapKeys = n.XListMapKeys
	}

	bones := n.Copy()
	bones.Description = ""
	bones.Fields = nil
	bones.Elem = nil
	for _, field := range n.Fields {
		below := m.fieldSkeleton(u, field)
		if below.needed {
			field.Node = below.node
			bones.Fields = append(bones.Fields, field)
			needed = needed || !u.isListKey(field.Name) || !isCopy && hasTellingDefault(field.Node)
		}
		if u.isListKey(field.Name) && slices.Contains(n.Required, field.Name) {
			props.Required = append(props.Required, field.Name)
		}
	}
	if n.Elem != nil {
		elem := u.child(schema.Each, n.Elem)
		if !merges {
			elem.listKeys = ""
		}
		below := m.skeleton(elem)
		needed = needed || below.needed
		if below.needed || n.Type == schema.Array {
			bones.Elem = below.node
		}
	}
	if bones.Elem == nil && !n.XIntOrString && (n.Type == schema.Object || n.Type == "") || n.KeepsUnknown() {
		props.XPreserveUnknownFields = new(true)
	}
	bones.Keywords = schema.NewKeywords(props)
	return skeleton{node: bones, needed: needed}
}

func (m *measures) fieldSkeleton(u use, field schema.Field) skeleton {
	child := u.child(field.Name, field.Node)
	isLeaf := len(field.Node.Fields) == 0 && field.Node.Elem == nil
	switch {
	case u.isListKey(field.Name), child.named != "" && isLeaf:
		// The server has demands on these.
		whole := field.Node.Copy()
		whole.Description = ""
		return skeleton{node: whole, needed: true}
	case u.node.Hints.Level > 0 && child.named == "":
		return skeleton{}
	}
	return m.skeleton(child)
}

// hasTellingDefault is false for a default that Go cannot tell from an absent field.
func hasTellingDefault(n *schema.Node) bool {
	if n.Default == nil {
		return false
	}
	isGoValue := n.Origin.File != "" && !n.Origin.Nilable && !n.XIntOrString && n.Origin.Wire != nil
	return !isGoValue || !slices.Contains([]string{`""`, "0", "false"}, string(n.Default.Raw))
}
