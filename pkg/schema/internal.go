package schema

import (
	"strconv"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	serverv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Internalizer returns a function that converts a graph without cycles to the type that the API server's checks take.
// Descriptions, which no check reads, are left out.
func Internalizer() func(*Node) *apiextensions.JSONSchemaProps {
	converted := map[*Keywords]*apiextensions.JSONSchemaProps{}
	return Memo(func(n *Node, convert func(*Node) *apiextensions.JSONSchemaProps) *apiextensions.JSONSchemaProps {
		own := converted[n.Keywords]
		if own == nil {
			own = &apiextensions.JSONSchemaProps{}
			must(0, serverv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&n.Props, own, nil))
			converted[n.Keywords] = own
		}
		if len(n.Fields) == 0 && n.Elem == nil {
			return own
		}
		props := *own
		if len(n.Fields) > 0 {
			props.Properties = make(map[string]apiextensions.JSONSchemaProps, len(n.Fields))
			for _, field := range n.Fields {
				props.Properties[field.Name] = *convert(field.Node)
			}
		}
		if n.Elem != nil && n.Type == Array {
			props.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: convert(n.Elem)}
		} else if n.Elem != nil {
			props.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{Allows: true, Schema: convert(n.Elem)}
		}
		return &props
	})
}

// Internal returns the CRD as the API server holds it when it checks a create: defaulted, and in its internal type.
func (c *Unrolled) Internal() *apiextensions.CustomResourceDefinition {
	// The conversion moves a schema that all versions share to the top. It is given a token for each distinct schema,
	// which is cheap to compare and convert.
	digestOf := Digester()
	roots := map[string]*Node{}
	external := c.Frame(func(version int) *Props {
		token := ""
		if len(c.Roots) > 1 {
			token = strconv.FormatUint(digestOf(c.Roots[version]), 10)
		}
		roots[token] = c.Roots[version]
		return &Props{ID: token}
	})
	v1.SetObjectDefaults_CustomResourceDefinition(external)
	crd := &apiextensions.CustomResourceDefinition{}
	must(0, serverv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(external, crd, nil))

	convert := Internalizer()
	fill := func(validation *apiextensions.CustomResourceValidation) {
		if validation != nil {
			validation.OpenAPIV3Schema = convert(roots[validation.OpenAPIV3Schema.ID])
		}
	}
	fill(crd.Spec.Validation)
	for _, version := range crd.Spec.Versions {
		fill(version.Schema)
	}
	return crd
}
