package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Decode reads a CRD from its parsed document, which it does not change. locate becomes [CRD.Locate]. The status and
// the metadata that a server sets are left behind. The CRD is nil if there are findings.
func Decode(document any, locate func(path ...any) diag.Position) (*Unrolled, diag.List) {
	crd := &CRD{Locate: locate}
	d := newDecoder(crd)

	// The schemas are taken out before the rest is decoded: the API type's decoder rereads each level of them.
	frame := cloneObject(document)
	delete(frame, "status")
	spec := cloneObject(frame["spec"])
	frame["spec"] = spec
	if versions, ok := spec["versions"].([]any); ok {
		versions = slices.Clone(versions)
		spec["versions"] = versions
		for i := range versions {
			version := cloneObject(versions[i])
			root := cloneObject(version["schema"])["openAPIV3Schema"]
			crd.Roots = append(crd.Roots, d.node(root, []any{"spec", "versions", i, "schema", "openAPIV3Schema"}))
			delete(version, "schema")
			versions[i] = version
		}
	}
	var typed v1.CustomResourceDefinition
	if data, err := json.Marshal(frame); err != nil {
		d.fail(nil, err)
	} else if err := UnmarshalStrict(data, &typed); err != nil {
		d.fail(nil, err)
	} else if len(crd.Roots) == 0 {
		d.fail([]any{"spec"}, errors.New("the CRD has no versions"))
	}
	if d.findings != nil {
		return nil, d.findings
	}
	crd.Spec = typed.Spec
	crd.Meta = metav1.ObjectMeta{
		Name: typed.Name, Labels: typed.Labels, Annotations: typed.Annotations, Finalizers: typed.Finalizers,
	}
	delete(crd.Meta.Annotations, "kubectl.kubernetes.io/last-applied-configuration")
	return &Unrolled{*crd}, nil
}

// UnmarshalStrict decodes JSON as the API server does under strict field validation.
func UnmarshalStrict(data []byte, into any) error {
	unknown, err := strictjson.UnmarshalStrict(data, into)
	return errors.Join(append(unknown, err)...)
}

func cloneObject(value any) map[string]any {
	if object, ok := value.(map[string]any); ok && object != nil {
		return maps.Clone(object)
	}
	return map[string]any{}
}

type decoder struct {
	crd      *CRD
	keywords map[string]*Keywords
	// fields holds what was made of each map of properties: the reader may use one in many places.
	fields   map[uintptr][]Field
	origin   *Origin
	findings diag.List
}

func newDecoder(crd *CRD) *decoder {
	return &decoder{crd: crd, keywords: map[string]*Keywords{}, fields: map[uintptr][]Field{}, origin: &Origin{}}
}

func (d *decoder) properties(children map[string]any, at []any) []Field {
	identity := reflect.ValueOf(children).Pointer()
	fields, known := d.fields[identity]
	if !known {
		fields = make([]Field, 0, len(children))
		for name := range children {
			fields = append(fields, Field{Name: name})
		}
		SortFields(fields)
		for i, field := range fields {
			fields[i].Node = d.node(children[field.Name], append(at, field.Name))
		}
		d.fields[identity] = fields
	}
	return fields
}

func (d *decoder) fail(at []any, err error) {
	d.findings = append(d.findings, diag.Errorf(d.crd.Position(at...), "crd-invalid", "%v", err))
}

func (d *decoder) node(value any, at []any) *Node {
	object, ok := value.(map[string]any)
	if !ok {
		d.fail(at, fmt.Errorf("%v must hold a schema", at[len(at)-1]))
	}
	n := &Node{Origin: d.origin}
	own := map[string]any{}
	for key, value := range object {
		text, isText := value.(string)
		children, isObject := value.(map[string]any)
		switch {
		case key == "description" && isText:
			n.Description = text
		case key == "properties" && isObject:
			n.Fields = d.properties(children, append(at, key))
		case isObject &&
			(key == "items" && object["type"] == Array || key == "additionalProperties" && object["type"] != Array):
			n.Elem = d.node(children, append(at, key))
		default:
			own[key] = value
		}
	}
	data, err := json.Marshal(own)
	n.Keywords = d.keywords[string(data)]
	if n.Keywords == nil {
		var props Props
		if err == nil {
			err = UnmarshalStrict(data, &props)
		}
		if err != nil {
			d.fail(at, fmt.Errorf("in the schema of %v: %w", at[len(at)-1], err))
			props = Props{}
		}
		n.Keywords = NewKeywords(props)
		d.keywords[string(data)] = n.Keywords
	}
	return n
}

// DecodeNode reads one schema from its parsed JSON.
func DecodeNode(value any) (*Node, error) {
	d := newDecoder(&CRD{})
	n := d.node(value, []any{"the selection"})
	if d.findings != nil {
		return nil, errors.New(d.findings.Sorted()[0].Message)
	}
	return n, nil
}
