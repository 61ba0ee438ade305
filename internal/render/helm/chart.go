// Package helm writes a Helm chart whose CRDs install, upgrade and roll back, and outlive the release.
//
// Helm stores a release in one Secret, with the files of the chart and all that they render, but without the files of
// its subcharts. So each CRD is a file of a subchart, which the chart prints as it is: stored once, and never read as
// a template.
package helm

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

const subchart = "definitions"

// DefinitionFiles is the pattern of the files that hold one CRD each.
const DefinitionFiles = "charts/" + subchart + "/*_*.yaml"

// TemplateOf returns the file of the chart that prints one of [DefinitionFiles].
func TemplateOf(definition string) string { return "templates/" + filepath.Base(definition) }

// Chart says what to call a chart.
type Chart struct {
	Name, Version string
	// Comment returns the start of the files of a CRD, and for nil that of the others.
	Comment func(*schema.CRD) string
}

const chartFile = `apiVersion: v2
name: %q
version: %q
description: CustomResourceDefinitions
`

// An unset value counts as true: after an upgrade with --reuse-values, that of a new kind is.
const template = `{{- /* %s */ -}}
{{- if ne (toString (get (.Values.kinds | default dict) %q)) "false" }}
{{ .Subcharts.%s.Files.Get %q%s }}
{{- end }}
`

// Files returns the chart by file name. The CRDs must be from [ForRelease], fitted, and accepted by the server.
func (c Chart) Files(crds []*schema.Unrolled) (map[string][]byte, error) {
	yaml := func(format string, args ...any) []byte {
		return fmt.Appendf(crdyaml.Comment(c.Comment(nil)), format, args...)
	}
	files := map[string][]byte{
		"Chart.yaml": yaml(chartFile+"dependencies:\n- name: %s\n  version: %[2]q\n", c.Name,
			c.Version, subchart),
		"charts/" + subchart + "/Chart.yaml": yaml(chartFile, subchart, c.Version),
	}
	values := yaml("\n# Set a kind to false to leave its CRD out. One that is installed already stays in the cluster.\nkinds:\n")
	switches := map[string]valueSchema{}
	for _, crd := range crds {
		key := crd.Kind()
		name := config.ExpandFileName(config.DefaultFileName, &crd.CRD)
		if slices.ContainsFunc(crds, func(other *schema.Unrolled) bool { return other != crd && other.Kind() == key }) {
			key += "." + crd.Spec.Group
		}
		values = fmt.Appendf(values, "  %q: true\n", key)
		switches[key] = valueSchema{Type: schema.Boolean}
		files[TemplateOf(name)] = fmt.Appendf(nil, template, c.Comment(nil), key, subchart, name,
			webhookFilters(&crd.CRD))
		files["charts/"+subchart+"/"+name] = append(crdyaml.Comment(c.Comment(&crd.CRD)), crdyaml.JSON(crd)...)
	}
	properties := map[string]valueSchema{"kinds": {Type: schema.Object, Properties: switches, Others: new(false)}}
	if slices.ContainsFunc(schema.Graphs(crds...), func(crd *schema.CRD) bool {
		return conversion.Service(crd) != nil
	}) {
		values = append(values, conversionValues...)
		properties["conversion"] = valueSchema{Type: schema.Object, Others: new(false),
			Properties: map[string]valueSchema{
				"namespace": {Type: schema.String}, "certificate": {Type: schema.String},
			}}
	}
	valuesSchema, err := json.MarshalIndent(valueSchema{
		Comment: c.Comment(nil), Type: schema.Object, Properties: properties,
	}, "", "  ")
	files["values.yaml"] = values
	files["values.schema.json"] = append(valuesSchema, '\n')
	return files, err
}

// valueSchema makes Helm refuse a misspelt kind.
type valueSchema struct {
	Comment    string                 `json:"$comment,omitempty"`
	Type       string                 `json:"type"`
	Properties map[string]valueSchema `json:"properties,omitempty"`
	Others     *bool                  `json:"additionalProperties,omitempty"`
}
