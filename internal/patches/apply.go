package patches

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// BadPatch is the code of a finding about a configured patch.
const BadPatch = "patch-invalid"

type patcher struct {
	crds   []*schema.CRD
	report func(diag.Finding)
}

// job is a patch, and how to report it.
type job struct {
	Patch
	code      string
	mustMatch bool
}

// apply makes one patch, or none of it.
func (p *patcher) apply(patch Patch) error {
	crds, err := p.patched(patch)
	if err == nil {
		p.crds = crds
	}
	return err
}

func (p *patcher) reportFailure(j job, err error) {
	_, missed := errors.AsType[*noMatchError](err)
	if err != nil && (j.mustMatch || !missed) {
		p.report(diag.Errorf(j.At, j.code, "%v", err))
	}
}

func (p *patcher) patched(patch Patch) ([]*schema.CRD, error) {
	switch {
	case patch.Field != "" && patch.Path != "":
		return nil, errors.New("a patch selects by only one of field and path")
	case patch.Selector.isEmpty():
		return nil, errors.New("the patch selects nothing: give it a field, type, path, kind or version")
	case patch.Operations.isEmpty():
		return nil, errors.New("the patch does nothing: give it an operation, such as optional, open or set")
	}
	op, err := newOperator(patch)
	if err != nil {
		return nil, err
	}
	roots, err := patch.roots(p.crds)
	if err != nil {
		return nil, err
	}

	edit := op.apply
	if patch.Type != "" {
		edit, err = editType(patch.Type, roots, op)
	}
	switch {
	case err != nil:
	case patch.Path != "":
		edit, err = editPath(patch.Selector, roots, op, edit)
	case patch.Field != "":
		edit, err = editField(patch.Field, roots, op, edit)
	}
	if err != nil {
		return nil, err
	}
	crds := schema.MapRoots(p.crds, func(root *schema.Node) *schema.Node {
		if !slices.Contains(roots, root) {
			return root
		}
		return edit(root)
	})
	if slices.Contains(schema.Roots(crds), nil) {
		return nil, errors.New("remove needs a field or a version: list a whole kind under skipKinds")
	}
	for _, warning := range op.warnings {
		p.report(warning)
	}
	return crds, op.result()
}

type editor = func(*schema.Node) *schema.Node

func editPath(s Selector, roots []*schema.Node, op *operator, edit editor) (editor, error) {
	path, err := s.path(roots)
	if err != nil {
		return nil, err
	}
	if op.Remove && path[len(path)-1] == schema.Each {
		return nil, errRemovesElements
	}
	return func(root *schema.Node) *schema.Node {
		if root.At(path) == nil {
			return root
		}
		if last := len(path) - 1; path[last] == schema.Each {
			op.listKeys = root.At(path[:last]).XListMapKeys
		}
		return root.EditAt(path, edit)
	}, nil
}

func editType(text string, roots []*schema.Node, op *operator) (editor, error) {
	types, err := resolveType(text, roots)
	if err != nil {
		return nil, err
	}
	op.types = types
	selected := func(name schema.TypeName) bool { return types[name] }
	edit := schema.Once(func(n *schema.Node) *schema.Node {
		switch {
		case op.Remove && slices.ContainsFunc(namesOf(n.Core()), selected):
			return nil
		case slices.ContainsFunc(namesOf(n), selected):
			return op.apply(n)
		case slices.ContainsFunc(n.Origin.Embeds, selected):
			return op.applyEmbedded(n, func(f schema.Field) bool {
				return types[f.Owner] || slices.ContainsFunc(f.Via, func(via schema.GoField) bool {
					return types[via.Owner]
				})
			})
		}
		return n
	})
	rewriter := schema.NewRewriter(func(n *schema.Node) *schema.Node {
		op.listKeys = n.XListMapKeys
		return n.MapChildren(func(_ string, child *schema.Node) *schema.Node { return edit(child) })
	})
	return func(root *schema.Node) *schema.Node {
		root = edit(root)
		if root == nil {
			return nil
		}
		return rewriter.Rewrite(root)
	}, nil
}

func editField(text string, roots []*schema.Node, op *operator, edit editor) (editor, error) {
	if list, isEach := strings.CutSuffix(text, schema.Each); isEach {
		return editElements(list, roots, op, edit)
	}
	dot := strings.LastIndex(text, ".")
	if dot <= 0 {
		return nil, fmt.Errorf("field %q must be written as Type.Field", text)
	}
	types, err := resolveType(text[:dot], roots)
	if err != nil {
		return nil, err
	}
	var candidates []string
	selectedIn := func(n *schema.Node) (string, bool) {
		whole := slices.ContainsFunc(namesOf(n), func(name schema.TypeName) bool { return types[name] })
		for _, field := range n.Fields {
			if whole || types[field.Owner] {
				if field.GoName == text[dot+1:] || field.Name == text[dot+1:] {
					return field.Name, true
				}
				candidates = append(candidates, field.GoName)
			}
		}
		return "", false
	}
	isPromoted := func(field schema.Field) bool {
		return slices.ContainsFunc(field.Via, func(via schema.GoField) bool {
			return types[via.Owner] && via.Name == text[dot+1:]
		})
	}
	found := false
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		if !found {
			_, found = selectedIn(n)
			found = found || slices.ContainsFunc(n.Fields, isPromoted)
		}
	}, roots...)
	if !found {
		miss := &noMatchError{what: fmt.Sprintf("field %q", text)}
		for _, name := range diag.Nearest(text[dot+1:], candidates, 5) {
			miss.near = append(miss.near, text[:dot+1]+name)
		}
		return nil, miss
	}
	return schema.NewRewriter(func(n *schema.Node) *schema.Node {
		if name, ok := selectedIn(n); ok {
			return n.WithChild(name, edit(n.Child(name)))
		}
		if slices.ContainsFunc(n.Fields, isPromoted) {
			return op.applyEmbedded(n, isPromoted)
		}
		return n
	}).Rewrite, nil
}

// editElements is editField for the elements of the list or map in a field.
func editElements(field string, roots []*schema.Node, op *operator, edit editor) (editor, error) {
	if op.Remove {
		return nil, errRemovesElements
	}
	return editField(field, roots, op, schema.Once(func(list *schema.Node) *schema.Node {
		if list.Elem == nil {
			op.err = fmt.Errorf("%s is no list or map", field)
			return list
		}
		op.listKeys = list.XListMapKeys
		return list.WithChild(schema.Each, edit(list.Elem))
	}))
}

var errRemovesElements = errors.New("remove needs a field, and cannot take the elements of a list or map")
