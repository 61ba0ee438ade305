package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"

	utilversion "k8s.io/apimachinery/pkg/util/version"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Code is the code of every finding about the configuration.
const Code = "config"

// LoadDefault reads crdpatch.yaml in the working folder. Without that file it returns the zero Config.
func LoadDefault() (*Config, error) {
	if _, err := os.Lstat(FileName); !errors.Is(err, fs.ErrNotExist) {
		return Load(FileName)
	}
	const misnamed = "crdpatch.yml"
	if _, err := os.Lstat(misnamed); err == nil {
		return nil, usageError(diag.List{
			diag.Errorf(diag.Position{File: misnamed}, Code, "the configuration is read only from %s", FileName).
				WithHint("rename the file"),
		})
	}
	return &Config{}, nil
}

// Load reads a configuration file. All of its mistakes come back in one [diag.UsageError]. otherCodes are as
// for [waiver.Waiver.Check].
func Load(path string, otherCodes ...string) (*Config, error) {
	documents, findings := yamldoc.ReadFile(path, nil)
	return decode(path, documents, findings, otherCodes)
}

// Parse is Load for a file that is not on disk.
func Parse(path string, data []byte) (*Config, error) {
	documents, findings := yamldoc.Parse(path, data)
	return decode(path, documents, findings, nil)
}

func decode(path string, documents []*yamldoc.Document, findings diag.List, otherCodes []string) (*Config, error) {
	c := &Config{File: path}
	if len(documents) > 1 {
		findings = append(findings,
			diag.Errorf(documents[1].Position(), Code, "the configuration must be one document").
				WithHint(`remove the "---" above this line`))
	}
	if len(documents) > 0 {
		c.document = documents[0]
		shape := shapeCheck{document: c.document}
		valid, err := json.Marshal(shape.of(c))
		if err != nil {
			return nil, err
		}
		// What is left is a value out of its type's range, such as a port of ten digits.
		if err := json.Unmarshal(valid, c); err != nil {
			return nil, usageError(diag.List{diag.Errorf(c.Position(), Code, "%v", err)})
		}
		findings = slices.Concat(findings, shape.findings, c.checkValues())
		if len(shape.findings) == 0 {
			findings = append(findings, c.checkWaivers(otherCodes)...)
		}
	}
	if len(findings) > 0 {
		return nil, usageError(findings)
	}
	for i := range c.Patches {
		c.Patches[i].At = c.Position("patches", i)
	}
	return c, nil
}

// Position returns where the key or item at path is written, or else its nearest ancestor.
func (c *Config) Position(path ...any) diag.Position {
	if c.document == nil {
		return diag.Position{File: c.File}
	}
	return c.document.Position(path...)
}

var (
	kubernetesVersion = regexp.MustCompile(`^v?1\.[1-9]\d{0,2}(\.\d{1,3})?$`)
	plainName         = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
)

// checkValues finds the values that have the right type and are still wrong.
func (c *Config) checkValues() diag.List {
	var findings diag.List
	if c.Kubernetes != "" && !kubernetesVersion.MatchString(c.Kubernetes) {
		findings = append(findings,
			mistake(c.document, []any{"kubernetes"}, `must be a version such as "1.30", not %q`, c.Kubernetes))
	}
	if c.MaxDescriptionLength != nil && *c.MaxDescriptionLength < 0 {
		findings = append(findings, mistake(c.document, []any{"maxDescriptionLength"}, "must not be negative"))
	}
	if c.Chart != nil {
		name, version := c.Chart.Named("crds")
		if !plainName.MatchString(name) {
			findings = append(findings, mistake(c.document, []any{"chart", "name"},
				"must be lower-case letters, digits and dashes, not %q", name))
		}
		if _, err := utilversion.ParseSemantic(version); err != nil {
			findings = append(findings,
				mistake(c.document, []any{"chart", "version"}, "must be a version such as 1.2.3, not %q", version))
		}
	}
	return slices.Concat(findings, c.checkBundles(), c.checkConversion())
}

// checkWaivers gives each waiver its position, and finds their mistakes.
func (c *Config) checkWaivers(otherCodes []string) diag.List {
	var findings diag.List
	for i := range c.Waivers {
		c.Waivers[i].At = c.Position("waivers", i)
		for _, f := range c.Waivers[i].Check(otherCodes...) {
			f.Position = c.Position("waivers", i, f.Path)
			f.Path = yamldoc.Field("waivers", i, f.Path)
			findings = append(findings, f)
		}
	}
	return findings
}

// usageError makes every finding an error of the configuration, the reader's warnings included.
func usageError(findings diag.List) error {
	for i := range findings {
		findings[i].Severity = diag.Error
		findings[i].Code = Code
	}
	return &diag.UsageError{Findings: findings.Sorted()}
}
