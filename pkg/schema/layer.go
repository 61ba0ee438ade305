package schema

import "slices"

// Layer is what one Go declaration adds to the shape of a value. A field of a named type has two: the type's, and the
// field's above it. Its functions are not safe for concurrent use.
type Layer struct {
	// Type is the declared type. It is empty for a field.
	Type TypeName
	// Apply returns a shape under the declaration's comment and markers.
	Apply func(shape *Node) *Node
	// Fields, if set, returns the shape that Type would have without its JSON methods.
	Fields func() *Node
}

// Reshaped returns n with another shape below its layers from the given one on.
func (n *Node) Reshaped(shape *Node, firstLayer int) *Node {
	if n.Origin.Shape == shape {
		return n
	}
	reshaped := shape.Copy()
	for _, layer := range n.Origin.Layers[firstLayer:] {
		reshaped = layer.Apply(reshaped)
	}
	origin := *reshaped.Origin
	origin.Shape = shape
	origin.Nilable = origin.Nilable || n.Origin.Nilable
	reshaped.Origin = &origin
	return reshaped
}

// ByFields returns n as if its Go type had no JSON methods, or nil if it has no named Go type.
func (n *Node) ByFields() *Node {
	for i, layer := range slices.Backward(n.Origin.Layers) {
		if layer.Fields != nil {
			return n.Reshaped(layer.Fields(), i)
		}
	}
	return nil
}
