package kustomize

import (
	"encoding/json"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

const builtInCredit = "The io.k8s definitions are cut down from the OpenAPI schema of The Kubernetes Authors (Apache-2.0)."

// builtInDefinitions returns what kustomize knows of Kubernetes' own kinds.
func builtInDefinitions() (map[string]*definition, error) {
	openapi.ResetOpenAPI() // An earlier build may have loaded a schema file.
	definitions := map[string]*definition{}
	for name, s := range openapi.Schema().Definitions {
		d, err := cutDown(&s)
		if err != nil {
			return nil, err
		}
		definitions[name] = d
	}
	return definitions, nil
}

func cutDown(s *spec.Schema) (d *definition, err error) {
	d = &definition{Ref: s.Ref.String(), Properties: map[string]*definition{}}
	if len(s.Extensions) > 0 {
		data, err := json.Marshal(s.Extensions)
		if err == nil {
			err = json.Unmarshal(data, &d.extensions)
		}
		if err != nil {
			return nil, err
		}
	}
	for name, property := range s.Properties {
		d.Properties[name], err = cutDown(&property)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case s.Items != nil && s.Items.Schema != nil:
		d.Type = strings.Join(s.Type, "")
		d.Items, err = cutDown(s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		d.Values, err = cutDown(s.AdditionalProperties.Schema)
	}
	return d, err
}
