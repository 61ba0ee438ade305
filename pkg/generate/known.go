package generate

import (
	"math"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

const (
	metaV1          = "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiextensionsV1 = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	// durationPattern is what time.ParseDuration reads. `format: duration` also allows days, which Go cannot decode.
	// The counts of digits keep out what overflows by an order of magnitude.
	durationPattern = `^[-+]?(0|(([0-9]{1,7}(\.[0-9]*)?|\.[0-9]+)h|([0-9]{1,10}(\.[0-9]*)?|\.[0-9]+)[ms]|([0-9]{1,19}(\.[0-9]*)?|\.[0-9]+)[nuµμm]s)+)$`
	decimal         = `(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))`
	quantityPattern = `^` + decimal + `(([KMGTPE]i)|[numkMGTPE]|([eE]` + decimal + `))?$`
)

// knownTypes have custom JSON whose shape their source does not tell.
var knownTypes = map[string]func() *schema.Node{
	"time.Time":                    timestamp,
	metaV1 + ".Time":               func() *schema.Node { return nilable(timestamp()) },
	metaV1 + ".MicroTime":          func() *schema.Node { return nilable(timestamp()) },
	metaV1 + ".Duration":           func() *schema.Node { return wire(schema.Props{Type: schema.String, Pattern: durationPattern}) },
	metaV1 + ".FieldsV1":           anyObject,
	"encoding/json.RawMessage":     func() *schema.Node { return nilable(schema.Any()) },
	"encoding/json.Number":         func() *schema.Node { return wire(schema.Props{Type: schema.Number}) },
	"encoding/json/jsontext.Value": func() *schema.Node { return nilable(schema.Any()) },
	"math/big.Int":                 func() *schema.Node { return wire(schema.Props{Type: schema.Integer}) },
	apiextensionsV1 + ".JSON":      anyButNull,
	apiextensionsV1 + "beta1.JSON": anyButNull,

	// The post-processor fills it in.
	metaV1 + ".ObjectMeta": func() *schema.Node { return schema.New(schema.Props{Type: schema.Object}) },

	metaV1 + "/unstructured.Unstructured":          anyObject,
	metaV1 + "/unstructured.UnstructuredList":      anyObject,
	"k8s.io/apimachinery/pkg/runtime.RawExtension": anyObject,
	"k8s.io/apimachinery/pkg/api/resource.Quantity": func() *schema.Node {
		props := intOrString()
		props.Pattern = quantityPattern
		return wire(props)
	},
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": func() *schema.Node {
		props := intOrString()
		props.Minimum, props.Maximum = new(float64(math.MinInt32)), new(float64(math.MaxInt32))
		return wire(props)
	},
}

func timestamp() *schema.Node  { return wire(schema.Props{Type: schema.String, Format: "date-time"}) }
func anyObject() *schema.Node  { return nilable(shapeOf(schema.Object)) }
func anyButNull() *schema.Node { return nilable(shapeOf("")) }

func intOrString() schema.Props {
	return schema.Props{XIntOrString: true, AnyOf: schema.IntOrStringAnyOf()}
}
