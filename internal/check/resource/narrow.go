package resource

import (
	"cmp"
	"slices"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Usage is the part of a schema that some objects need.
type Usage struct {
	// Present says that an object has a value here. Otherwise a rule only asks for one.
	Present bool
	whole   bool
	below   map[string]*Usage
}

// Child returns the usage one step below.
func (u *Usage) Child(step string) *Usage {
	if u.below == nil {
		u.below = map[string]*Usage{}
	}
	if u.below[step] == nil {
		u.below[step] = &Usage{}
	}
	return u.below[step]
}

// Add reports whether value has a field that no earlier one had.
func (u *Usage) Add(n *schema.Node, value any) (grew bool) {
	grew = !u.Present
	u.Present = true
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			if child := n.Child(key); child != nil && key != schema.Each {
				grew = u.Child(key).Add(child, item) || grew
			} else if n.Elem != nil {
				grew = u.Child(schema.Each).Add(n.Elem, item) || grew
			}
		}
	case []any:
		for _, item := range value {
			if n.Elem != nil {
				grew = u.Child(schema.Each).Add(n.Elem, item) || grew
			}
		}
	}
	return grew
}

// narrowTo returns the schema without the fields that no object has, no default adds and no rule reads. The server
// gives these objects the same verdict under both.
func narrowTo(root *schema.Node, objects []Object) *schema.Node {
	u := &Usage{}
	for _, object := range objects {
		u.Add(root, object)
	}
	return narrow(root, u, nil)
}

func narrow(n *schema.Node, u *Usage, listKeys []string) *schema.Node {
	if u.whole || n.Default != nil {
		return n
	}
	c := n.Copy()
	if len(n.XValidations) > 0 && !u.Present {
		c = rules.None(n)
	}
	for _, rule := range c.XValidations {
		for _, read := range rules.Reads(n, rule) {
			at := u
			for _, step := range read.Path {
				at = at.Child(step)
			}
			at.whole = at.whole || read.Whole
		}
	}
	if u.whole {
		return n
	}
	c.Fields = nil
	for _, field := range n.Fields {
		if u.below[field.Name] != nil || u.Present && field.Node.Default != nil ||
			slices.Contains(listKeys, field.Name) {
			c.Fields = append(c.Fields,
				schema.Field{Name: field.Name, Node: narrow(field.Node, u.Child(field.Name), nil)})
		}
	}
	if n.Elem != nil {
		c.Elem = narrow(n.Elem, u.Child(schema.Each), n.XListMapKeys)
	}
	return c
}

// waysTo returns the schema without the fields that lead to no wanted node. All below a default stays, as the server
// prunes the default by it.
func waysTo(root *schema.Node, wanted func(*schema.Node) bool) *schema.Node {
	return cmp.Or(schema.Memo(func(n *schema.Node, ways func(*schema.Node) *schema.Node) *schema.Node {
		if n.Default != nil {
			return n
		}
		c := n.Copy()
		c.Fields = nil
		for _, field := range n.Fields {
			field.Node = ways(field.Node)
			if field.Node != nil {
				c.Fields = append(c.Fields, field)
			}
		}
		leads := wanted(n) || c.Fields != nil
		if n.Elem != nil {
			c.Elem = cmp.Or(ways(n.Elem), schema.Any())
			leads = leads || ways(n.Elem) != nil
		}
		if !leads {
			return nil
		}
		return c
	})(root), schema.Any())
}
