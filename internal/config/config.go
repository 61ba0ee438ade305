// Package config reads crdpatch.yaml.
package config

import (
	"cmp"
	"path/filepath"

	"github.com/crdpatch/crdpatch/internal/patches"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/waiver"
)

// FileName is the configuration's name in the working folder.
const FileName = "crdpatch.yaml"

// Config describes a project's own API. The zero value is a project without a configuration file.
type Config struct {
	// File is where the configuration was read from, or "".
	File string `json:"-"`

	// Packages are the Go packages that hold the API.
	Packages []string `json:"packages,omitempty"`
	// BuildTags are set while the packages load.
	BuildTags []string `json:"buildTags,omitempty"`
	// SkipKinds get no CRD.
	SkipKinds []string `json:"skipKinds,omitempty"`
	// Out is the folder that holds the outputs.
	Out string `json:"out,omitempty"`
	// Examples are files and folders of resources that every bundle must accept whole.
	Examples []string `json:"examples,omitempty"`
	// CRDs are the bundles that validate checks against, unless it is given others.
	CRDs []string `json:"crds,omitempty"`
	// Kubernetes is the oldest version, such as "1.30", that must accept the CRDs.
	Kubernetes string `json:"kubernetes,omitempty"`
	// Labels and Annotations go on every CRD.
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	// Header is text, such as a licence, for a comment at the top of every CRD file.
	Header string `json:"header,omitempty"`
	// OmitToolVersion leaves out the annotation controller-gen.kubebuilder.io/version.
	OmitToolVersion bool `json:"omitToolVersion,omitempty"`
	// MaxDescriptionLength cuts every description to this many characters.
	MaxDescriptionLength *int `json:"maxDescriptionLength,omitempty"`
	// ItemDescriptions keeps, in the CRDs, the description of the elements of a list or map that has its own.
	ItemDescriptions bool `json:"itemDescriptions,omitempty"`
	// IgnoreEnumMarkers makes +enum do nothing, as in controller-gen.
	IgnoreEnumMarkers bool `json:"ignoreEnumMarkers,omitempty"`
	// Conversion says how objects get from one version of a kind to another.
	Conversion *Conversion `json:"conversion,omitempty"`

	// Schemas are written unless switched off, and Kustomize and Chart only if their key is there.
	Schemas   Output     `json:"schemas,omitzero"`
	Kustomize *Kustomize `json:"kustomize,omitempty"`
	Chart     *Chart     `json:"chart,omitempty"`
	// Docs is the file for a Markdown reference.
	Docs string `json:"docs,omitempty"`

	// Repairs switches repairs off by name.
	Repairs map[string]bool `json:"repairs,omitempty"`

	// Bundles always has full and minimal, unless they are switched off.
	Bundles map[string]Bundle `json:"bundles,omitempty"`
	Patches []patches.Patch   `json:"patches,omitempty"`
	// Waivers accept findings, in every command.
	Waivers []waiver.Waiver `json:"waivers,omitempty"`

	document *yamldoc.Document
}

// Output is what every output can be told.
type Output struct {
	// Enabled switches the output on or off.
	Enabled *bool `json:"enabled,omitempty"`
	// Dir sends the output somewhere other than its folder under Out.
	Dir string `json:"dir,omitempty"`
}

// On reports whether the output is not switched off.
func (o Output) On() bool { return o.Enabled == nil || *o.Enabled }

// Kustomize holds the settings of the Component.
type Kustomize struct {
	Output
	// OpenAPI lists the user's own schema files, for the Component to carry.
	OpenAPI []string `json:"openapi,omitempty"`
}

// Chart holds the settings of the Helm chart.
type Chart struct {
	Output
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
}

// Named returns the chart's name and version, with their defaults.
func (c *Chart) Named(defaultName string) (name, version string) {
	return cmp.Or(c.Name, defaultName), cmp.Or(c.Version, "0.1.0")
}

// Resolve returns the path, from the working folder, of a path written in the configuration.
func (c *Config) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.File), path)
}

// Folder returns where the named output goes. An out from the command line overrides every configured folder.
func (c *Config) Folder(name string, output Output, out string) string {
	if out != "" {
		return filepath.Join(out, name)
	}
	return c.Resolve(cmp.Or(output.Dir, filepath.Join(cmp.Or(c.Out, "manifests"), name)))
}

// OutputFile returns where a configured file goes, or "" if there is none. Under an out from the command line it is
// called name.
func (c *Config) OutputFile(file, out, name string) string {
	if file == "" {
		return ""
	} else if out != "" {
		return filepath.Join(out, name)
	}
	return c.Resolve(file)
}

// NamedKind is a kind that the configuration names, and the path to that place in its document.
type NamedKind struct {
	Kind string
	At   []any
}

// NamedKinds returns the kinds that must have a CRD, beside those that patches select.
func (c *Config) NamedKinds() []NamedKind {
	var named []NamedKind
	for _, target := range c.Targets("") {
		for i, kind := range target.Kinds {
			named = append(named, NamedKind{kind, []any{"bundles", target.Name, "kinds", i}})
		}
		for kind := range target.Budgets {
			named = append(named, NamedKind{kind, []any{"bundles", target.Name, "budgets", kind}})
		}
		for kind := range target.FileNames {
			named = append(named, NamedKind{kind, []any{"bundles", target.Name, "fileNames", kind}})
		}
	}
	if c.Conversion != nil {
		for i, kind := range c.Conversion.Kinds {
			named = append(named, NamedKind{kind, []any{"conversion", "kinds", i}})
		}
	}
	return named
}
