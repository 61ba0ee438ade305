package validate

import (
	"cmp"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// usage is the part of a schema that some objects need.
type usage struct {
	// present says that an object has a value here. Otherwise a rule only asks for one.
	present, whole bool
	below          map[string]*usage
}

func (u *usage) child(step string) *usage {
	if u.below == nil {
		u.below = map[string]*usage{}
	}
	if u.below[step] == nil {
		u.below[step] = &usage{}
	}
	return u.below[step]
}

// add reports whether value has a field that no earlier one had.
func (u *usage) add(n *schema.Node, value any) (grew bool) {
	grew, u.present = !u.present, true
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			if child := n.Child(key); child != nil && key != schema.Each {
				grew = u.child(key).add(child, item) || grew
			} else if n.Elem != nil {
				grew = u.child(schema.Each).add(n.Elem, item) || grew
			}
		}
	case []any:
		for _, item := range value {
			if n.Elem != nil {
				grew = u.child(schema.Each).add(n.Elem, item) || grew
			}
		}
	}
	return grew
}

// narrowTo returns the schema without the fields that no object has, no default adds and no rule reads. The server
// gives these objects the same verdict under both.
func narrowTo(root *schema.Node, objects []Object) *schema.Node {
	u := &usage{}
	for _, object := range objects {
		u.add(root, object)
	}
	return narrow(root, u, nil)
}

func narrow(n *schema.Node, u *usage, listKeys []string) *schema.Node {
	if u.whole || n.Default != nil {
		return n
	}
	c := n.Copy()
	if len(n.XValidations) > 0 && !u.present {
		c = rules.None(n)
	}
	for _, rule := range c.XValidations {
		for _, read := range rules.Reads(n, rule) {
			at := u
			for _, step := range read.Path {
				at = at.child(step)
			}
			at.whole = at.whole || read.Whole
		}
	}
	if u.whole {
		return n
	}
	c.Fields = nil
	for _, field := range n.Fields {
		if u.below[field.Name] != nil || u.present && field.Node.Default != nil || slices.Contains(listKeys, field.Name) {
			c.Fields = append(c.Fields, schema.Field{Name: field.Name, Node: narrow(field.Node, u.child(field.Name), nil)})
		}
	}
	if n.Elem != nil {
		c.Elem = narrow(n.Elem, u.child(schema.Each), n.XListMapKeys)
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
			if field.Node = ways(field.Node); field.Node != nil {
				c.Fields = append(c.Fields, field)
			}
		}
		leads := wanted(n) || c.Fields != nil
		if n.Elem != nil {
			c.Elem, leads = cmp.Or(ways(n.Elem), schema.Any()), leads || ways(n.Elem) != nil
		}
		if !leads {
			return nil
		}
		return c
	})(root), schema.Any())
}
