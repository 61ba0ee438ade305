package patches

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// MaxDepth bounds the depth operation. No budget holds more levels of a type that is worth validating.
const MaxDepth = 32

// Referable lists what the references operation can name.
var Referable = []string{"image", "ConfigMap", "PersistentVolumeClaim", "Secret", "Service", "ServiceAccount"}

var priorities = map[string]schema.Priority{"": 0, "low": schema.Low, "normal": schema.Normal, "high": schema.High}

// operator carries out one patch's operations on each node that it selects.
type operator struct {
	Patch
	// types are those that the patch selects by name.
	types                             map[schema.TypeName]bool
	relaxer, ruleDropper, textDropper *schema.Rewriter
	// listKeys are the keys of the list that holds the node at hand.
	listKeys []string
	// apply returns the patched node, or nil to remove it. Both functions act once on each node, so that a cycle that
	// leads back to it ends.
	apply, editSubtree func(*schema.Node) *schema.Node
	// fieldsSeen holds the fields of the selected objects: a name that one version lacks is no mistake.
	fieldsSeen map[string]bool
	err        error
	warnings   diag.List
}

func newOperator(patch Patch) (*operator, error) {
	op := &operator{
		Patch: patch, relaxer: newRelaxer(), ruleDropper: schema.NewRewriter(rules.None), fieldsSeen: map[string]bool{},
	}
	op.textDropper = schema.NewRewriter((*schema.Node).WithoutDescription)
	op.apply = schema.Once(op.patchNode)
	op.editSubtree = schema.Once(op.patchSubtree)
	if _, ok := priorities[patch.Priority]; !ok {
		return nil, fmt.Errorf("priority is low, normal or high, not %q", patch.Priority)
	}
	if patch.Depth != nil && (*patch.Depth < 0 || *patch.Depth > MaxDepth) {
		return nil, fmt.Errorf("depth is from 0 to %d, not %d", MaxDepth, *patch.Depth)
	}
	for _, kind := range patch.References {
		if !slices.Contains(Referable, kind) && kind != "none" {
			return nil, fmt.Errorf("references holds none, or some of %s; not %q", strings.Join(Referable, ", "), kind)
		}
	}
	if patch.As != "" && patch.StandIn == nil {
		return nil, errors.New("as names a Go type, and CRD files have none")
	}
	return op, nil
}

// result returns what went wrong on any node.
func (op *operator) result() error {
	named := slices.Concat(op.Optional, op.Required, op.KeepFields)
	if op.MergeKey != "" {
		named = append(named, op.MergeKey)
	}
	for _, name := range named {
		if op.err == nil && !op.fieldsSeen[name] {
			hint := diag.DidYouMean(name, slices.Collect(maps.Keys(op.fieldsSeen)))
			return fmt.Errorf("the selection has no field %q: %s", name,
				cmp.Or(hint, "name a field of the selected object, as it is written in JSON"))
		}
	}
	return op.err
}

func (op *operator) patchNode(selected *schema.Node) *schema.Node {
	if op.Remove {
		return nil
	}
	n := selected
	if op.As != "" || op.UseFields {
		return op.reshaped(n)
	}
	if op.Open {
		n = opened(n, op.listKeys)
	}
	return op.editObject(op.editSubtree(n))
}

// applyEmbedded patches a struct in which the selected type is embedded. What acts on a whole subtree acts only on
// the promoted fields.
func (op *operator) applyEmbedded(outer *schema.Node, promoted func(schema.Field) bool) *schema.Node {
	n := outer
	for _, field := range outer.Fields {
		switch {
		case !promoted(field):
		case op.Remove || op.Open || op.As != "":
			n = n.WithChild(field.Name, nil)
		default:
			n = n.WithChild(field.Name, op.editSubtree(field.Node))
			if op.Relax {
				n = n.WithOptional(field.Name)
			}
		}
	}
	if op.As != "" {
		for name, child := range op.StandIn.Children() {
			n = n.WithChild(name, child)
		}
		n = n.WithRequired(op.StandIn.Required...)
	}
	if op.Open {
		n = n.With(func(p *schema.Props) { p.XPreserveUnknownFields = new(true) })
	}
	if op.Relax || op.DropRules {
		n = rules.None(n)
	}
	return op.editObject(n)
}

func (op *operator) patchSubtree(n *schema.Node) *schema.Node {
	if op.Relax {
		n = op.relaxer.Rewrite(n)
	} else if op.DropRules {
		n = op.ruleDropper.Rewrite(n)
	}
	if op.DropDescriptions {
		n = n.MapChildren(func(_ string, child *schema.Node) *schema.Node { return op.textDropper.Rewrite(child) })
	}
	if op.Depth != nil || op.Priority != "" {
		n = n.Copy()
		n.Hints.Depth = cmp.Or(op.Depth, n.Hints.Depth)
		n.Hints.Priority = cmp.Or(priorities[op.Priority], n.Hints.Priority)
	}
	return n
}

func (op *operator) editObject(n *schema.Node) *schema.Node {
	if op.KeepFields != nil || op.AddFields != nil {
		n = editCore(n, op.chooseFields)
	}
	if op.Set != nil {
		n = op.set(n)
	}
	if op.AddRules != nil {
		n = op.addRules(n)
	}
	if op.References != nil {
		n = n.Copy()
		n.Hints.References = op.References
	}
	if op.MergeKey != "" {
		if n.Type != schema.Array {
			op.err = errors.New("mergeKey needs a list")
		}
		n = n.Copy()
		n.Hints.MergeKey = op.MergeKey
		n.Hints.MergeKeyChosen = true
	}
	for _, name := range n.Core().FieldNames() {
		op.fieldsSeen[name] = true
	}
	if op.Optional == nil && op.Required == nil {
		return n
	}
	return editCore(n, func(object *schema.Node) *schema.Node {
		present := slices.DeleteFunc(slices.Clone(op.Required), func(name string) bool {
			return object.Child(name) == nil
		})
		return object.WithOptional(op.Optional...).WithRequired(present...)
	})
}

// editCore edits the object inside n's lists and maps, whose fields count as theirs.
func editCore(n *schema.Node, edit editor) *schema.Node {
	var toCore schema.Path
	for at := n; at != n.Core(); at = at.Elem {
		toCore = append(toCore, schema.Each)
	}
	return n.EditAt(toCore, edit)
}

func (op *operator) chooseFields(object *schema.Node) *schema.Node {
	for _, name := range object.FieldNames() {
		if op.KeepFields != nil && !slices.Contains(op.KeepFields, name) {
			object = object.WithChild(name, nil)
		}
	}
	for name, text := range op.AddFields {
		field, err := decodeSchema(text)
		if err != nil {
			op.err = fmt.Errorf("addFields: %s: %w", name, err)
			return object
		}
		object = object.WithChild(name, field)
	}
	return object
}

// opened returns n free-form. An object or a list stays one, with the markers that do not look inside it. A scalar may
// become anything.
func opened(n *schema.Node, listKeys []string) *schema.Node {
	isMarked := func(key string) bool { return n.Origin.Marks[key].File != "" }
	open := schema.Opened(n, listKeys).With(func(p *schema.Props) {
		if n.Type != schema.Object && n.Type != schema.Array {
			p.Type = ""
		}
		if isMarked("minProperties") || isMarked("maxProperties") {
			p.MinProperties = n.MinProperties
			p.MaxProperties = n.MaxProperties
		}
		if isMarked("minItems") || isMarked("maxItems") {
			p.MinItems = n.MinItems
			p.MaxItems = n.MaxItems
		}
		p.XEmbeddedResource = isMarked("x-kubernetes-embedded-resource")
	})
	origin := *n.Origin
	origin.Wire = nil
	open.Origin = &origin
	return open
}
