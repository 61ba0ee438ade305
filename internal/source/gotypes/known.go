package gotypes

import (
	"math"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

const metaV1 = "k8s.io/apimachinery/pkg/apis/meta/v1"

// knownType returns how to make the schema of a type whose JSON its source does not tell, or nil.
func knownType(pkg, name string) func() *schema.Node {
	// The CRD types have moved between modules.
	if name == "JSON" && strings.HasPrefix(pkg, "k8s.io/apiextensions") {
		return anyButNull
	}
	return knownTypes[pkg+"."+name]
}

var knownTypes = map[string]func() *schema.Node{
	"time.Time":           func() *schema.Node { return timestamp(schema.TimePattern) },
	metaV1 + ".Time":      func() *schema.Node { return nilable(timestamp(schema.TimePattern)) },
	metaV1 + ".MicroTime": func() *schema.Node { return nilable(timestamp(schema.MicroTimePattern)) },
	metaV1 + ".Duration": func() *schema.Node {
		return wire(schema.Props{Type: schema.String, Pattern: schema.DurationPattern})
	},
	metaV1 + ".FieldsV1":           anyObject,
	"encoding/json.RawMessage":     func() *schema.Node { return nilable(schema.Any()) },
	"encoding/json.Number":         func() *schema.Node { return wire(schema.Props{Type: schema.Number}) },
	"encoding/json/jsontext.Value": func() *schema.Node { return nilable(schema.Any()) },
	"math/big.Int":                 func() *schema.Node { return wire(schema.Props{Type: schema.Integer}) },

	// The pass for nested metadata fills it in.
	metaV1 + ".ObjectMeta": func() *schema.Node { return schema.New(schema.Props{Type: schema.Object}) },

	metaV1 + "/unstructured.Unstructured":          anyObject,
	metaV1 + "/unstructured.UnstructuredList":      anyObject,
	"k8s.io/apimachinery/pkg/runtime.RawExtension": anyObject,
	"k8s.io/apimachinery/pkg/api/resource.Quantity": func() *schema.Node {
		props := intOrString()
		props.Pattern = schema.QuantityPattern
		return wire(props)
	},
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": func() *schema.Node {
		props := intOrString()
		props.Minimum = new(float64(math.MinInt32))
		props.Maximum = new(float64(math.MaxInt32))
		return wire(props)
	},
}

func timestamp(pattern string) *schema.Node {
	return wire(schema.Props{Type: schema.String, Format: "date-time", Pattern: pattern})
}

func anyObject() *schema.Node  { return nilable(shapeOf(schema.Object)) }
func anyButNull() *schema.Node { return nilable(shapeOf("")) }

func intOrString() schema.Props {
	return schema.Props{XIntOrString: true, AnyOf: schema.IntOrStringAnyOf()}
}
