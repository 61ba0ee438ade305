package diff

import (
	"context"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// admitter returns the server's check of a value against some keywords, without children and CEL rules.
func admitter(props schema.Props) func(any) bool {
	validator, _, err := validation.NewSchemaValidator(schema.Internalizer()(schema.New(props)))
	return func(value any) bool { return err == nil && validator.Validate(value).IsValid() }
}

// enforcedFormat returns a node's format as the server looks it up, or "" if the server ignores it.
func enforcedFormat(n *schema.Node) string {
	if n.Format == "" {
		return ""
	}
	props := schema.Props{Type: n.Type, XIntOrString: n.XIntOrString, Format: n.Format}
	_, converted, err := validation.NewSchemaValidator(schema.Internalizer()(schema.New(props)))
	if err != nil {
		return n.Format
	}
	return strings.ReplaceAll(converted.Format, "-", "")
}

// validator returns nil for a schema that no server could hold or serve. The validator flattens the parts that it
// needs, so the size is checked first.
func (d *differ) validator(crd *schema.Unrolled, version string, objects []resource.Object) *resource.Validator {
	index := crd.Version(version)
	if d.sizeOf(crd.Roots[index]) > 4*schema.RequestLimit {
		return nil
	}
	validator, err := resource.NewValidator(crd, index, resource.Options{Only: objects, WithStatus: true})
	if err != nil {
		return nil
	}
	return validator
}

// alone returns a validator for n by itself, and the objects that present values to it.
func (d *differ) alone(n *schema.Node, values []any) (*resource.Validator, []resource.Object) {
	crd := &schema.Unrolled{
		Spec: v1.CustomResourceDefinitionSpec{
			Group: "example.com", Names: v1.CustomResourceDefinitionNames{Kind: "Holder"},
			Versions: []v1.CustomResourceDefinitionVersion{{Name: "v1"}},
		},
		Roots: []*schema.Node{schema.New(schema.Props{Type: schema.Object}).WithChild("value", n)},
	}
	objects := make([]resource.Object, len(values))
	for i, value := range values {
		objects[i] = resource.Object{
			"apiVersion": "example.com/v1", "kind": "Holder", "metadata": map[string]any{"name": "a"}, "value": value,
		}
	}
	return d.validator(crd, "v1", objects), objects
}

// blamed returns the values that n has more against than it would without the keywords that remove takes away. That
// keeps one change from being credited with the refusals of another.
func (d *differ) blamed(ctx context.Context, n *schema.Node, values []any, remove func(*schema.Props)) []any {
	values = slices.DeleteFunc(values, func(value any) bool { return value == nil })
	whole, objects := d.alone(n, values)
	control, _ := d.alone(n.With(remove), values)
	var blamed []any
	for i := 0; i < len(values) && whole != nil && control != nil; i++ {
		if faults := len(whole.Create(ctx, objects[i]).Refusals); faults > 0 &&
			faults > len(control.Create(ctx, objects[i]).Refusals) {
			blamed = append(blamed, values[i])
		}
	}
	return blamed
}

// defaultPasses reports whether n accepts its own default once the defaults below have been applied to it, which the
// server does not check when it takes a CRD.
func (d *differ) defaultPasses(n *schema.Node) bool {
	validator, objects := d.alone(n, []any{parse(n.Default)})
	// Two tiny checks need no deadline.
	ctx := context.Background()
	return validator != nil && validator.Create(ctx, objects[0]).Refusals == nil &&
		validator.Update(ctx, objects[0], objects[0]).Refusals == nil
}
