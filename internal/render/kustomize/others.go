package kustomize

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// OpenAPIFile is a schema file of the user's, as a kustomization's openapi field would name it.
type OpenAPIFile struct {
	prefix      string
	definitions spec.Definitions
	paths       map[string]json.RawMessage
}

// ReadOpenAPI reads a schema file. name tells its definitions from those of the same name in other files.
func ReadOpenAPI(path, name string) (OpenAPIFile, error) {
	documents, findings := yamldoc.ReadFile(path, nil)
	var content struct {
		Definitions spec.Definitions           `json:"definitions"`
		Paths       map[string]json.RawMessage `json:"paths"`
	}
	if !findings.HasErrors() && len(documents) == 1 {
		data, err := json.Marshal(documents[0].Value)
		if err == nil {
			err = json.Unmarshal(data, &content)
		}
		if err != nil {
			findings = append(findings,
				diag.Errorf(diag.Position{File: path}, "config", "this is no OpenAPI v2 schema: %v", err))
		}
	}
	if !findings.HasErrors() && len(content.Definitions) == 0 {
		findings = append(findings,
			diag.Errorf(diag.Position{File: path}, "config", "an OpenAPI v2 schema is one document with definitions"))
	}
	if findings.HasErrors() {
		return OpenAPIFile{}, &diag.UsageError{Findings: findings}
	}
	return OpenAPIFile{prefix: name + ".", definitions: content.Definitions, paths: content.Paths}, nil
}

// addTo adds the file's definitions under names of their own. A kind that is known already keeps its definition.
func (f OpenAPIFile) addTo(definitions map[string]*definition, paths map[string]any) error {
	var known []groupVersionKind
	for _, d := range definitions {
		known = append(known, d.Kinds...)
	}
	for _, name := range slices.Sorted(maps.Keys(f.definitions)) {
		d, err := cutDown(new(f.definitions[name]))
		if err != nil {
			return err
		}
		if strings.HasPrefix(name, "io.k8s.") && reflect.DeepEqual(d, definitions[name]) {
			continue
		}
		d.Kinds = slices.DeleteFunc(d.Kinds, func(kind groupVersionKind) bool { return slices.Contains(known, kind) })
		definitions[f.prefix+name] = d
	}
	for name, d := range definitions {
		if strings.HasPrefix(name, f.prefix) {
			f.redirect(d, definitions)
		}
	}
	for path, item := range f.paths {
		if paths[path] == nil {
			paths[path] = item
		}
	}
	return nil
}

func (f OpenAPIFile) redirect(d *definition, definitions map[string]*definition) {
	if d == nil {
		return
	}
	if name := f.prefix + strings.TrimPrefix(d.Ref, refPrefix); d.Ref != "" && definitions[name] != nil {
		d.Ref = refPrefix + name
	}
	for _, property := range d.Properties {
		f.redirect(property, definitions)
	}
	f.redirect(d.Values, definitions)
	f.redirect(d.Items, definitions)
}
