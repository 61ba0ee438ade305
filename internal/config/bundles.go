package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gobuffalo/flect"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// The default budgets, in bytes of JSON per CRD. docs/size-limits.md says where they come from.
const (
	FullBudget    = 1_280_000
	MinimalBudget = 250_000
)

// The bundles that every configuration has.
const (
	Full    = "full"
	Minimal = "minimal"
)

// DefaultFileName is how controller-gen names a CRD's file.
const DefaultFileName = "{group}_{plural}.yaml"

// Bundle holds the settings of one bundle.
type Bundle struct {
	Output
	// Kustomization set to false leaves kustomization.yaml out.
	Kustomization *bool `json:"kustomization,omitempty"`
	// Kinds limits the bundle to some kinds.
	Kinds []string `json:"kinds,omitempty"`
	// Budget is the most bytes of JSON that one CRD may take. Budgets overrides it by kind.
	Budget  int            `json:"budget,omitempty"`
	Budgets map[string]int `json:"budgets,omitempty"`
	// NodeBudget is the most schemas that one CRD may have. Zero means no limit.
	NodeBudget int `json:"nodeBudget,omitempty"`
	// Descriptions set to false leaves every description out.
	Descriptions *bool `json:"descriptions,omitempty"`
	// FileName is the pattern for [ExpandFileName]. FileNames overrides it by kind.
	FileName  string            `json:"fileName,omitempty"`
	FileNames map[string]string `json:"fileNames,omitempty"`
	// File, if set, also gets the whole bundle.
	File string `json:"file,omitempty"`
	// Helm, if set, makes the files templates of the user's own chart.
	Helm *Templates `json:"helm,omitempty"`
}

// Templates holds the settings of a bundle inside a Helm chart.
type Templates struct {
	// If is the condition, in Helm's language, under which the CRDs are installed.
	If string `json:"if,omitempty"`
}

// Target is a bundle that is switched on. Its Dir, File and Budget are filled in.
type Target struct {
	Bundle
	Name string
	// ClientSide says that the bundle is meant for plain `kubectl apply`.
	ClientSide bool
	// LossExpected says that validation lost to fitting is no cause for a warning.
	LossExpected bool
}

// HasKustomization reports whether crdpatch writes the folder's kustomization.yaml.
func (b Bundle) HasKustomization() bool {
	return b.Helm == nil && (b.Kustomization == nil || *b.Kustomization)
}

// BudgetOf returns the most bytes of JSON for a CRD.
func (t Target) BudgetOf(crd *schema.CRD) int { return cmp.Or(forKind(t.Budgets, crd), t.Budget) }

// FileOf returns the name of a CRD's file, which others may share. The CRD must have passed the server's validation,
// which keeps separators out of its names.
func (b Bundle) FileOf(crd *schema.CRD) string {
	return ExpandFileName(cmp.Or(forKind(b.FileNames, crd), b.FileName, DefaultFileName), crd)
}

func forKind[T comparable](values map[string]T, crd *schema.CRD) T {
	return cmp.Or(values[crd.Kind()+"."+crd.Spec.Group], values[crd.Kind()])
}

// Placeholders are what the pattern of a file name may hold.
var Placeholders = []string{"{group}", "{plural}", "{singular}", "{dashedKind}", "{kind}"}

// ExpandFileName replaces the [Placeholders] in a pattern.
func ExpandFileName(pattern string, crd *schema.CRD) string {
	names := crd.Spec.Names
	return strings.NewReplacer(
		"{group}", crd.Spec.Group,
		"{plural}", names.Plural,
		"{singular}", cmp.Or(names.Singular, strings.ToLower(names.Kind)),
		"{dashedKind}", flect.Dasherize(names.Kind),
		"{kind}", names.Kind,
	).Replace(pattern)
}

// FullBudget returns the budget of the full bundle.
func (c *Config) FullBudget() int { return cmp.Or(c.Bundles[Full].Budget, FullBudget) }

// Targets returns the bundles that are switched on: full, minimal, and the others by name. out is as for Folder.
func (c *Config) Targets(out string) []Target {
	var targets []Target
	names := append([]string{Full, Minimal}, slices.Sorted(maps.Keys(c.Bundles))...)
	for i, name := range names {
		t := Target{Name: name, Bundle: c.Bundles[name]}
		if !t.On() || slices.Contains(names[:i], name) {
			continue
		}
		t.Dir = c.Folder(name, t.Output, out)
		t.File = c.OutputFile(t.File, out, name+".yaml")
		if name == Minimal {
			t.Budget = cmp.Or(t.Budget, MinimalBudget)
			t.ClientSide = true
			t.LossExpected = true
		}
		t.Budget = cmp.Or(t.Budget, FullBudget)
		targets = append(targets, t)
	}
	return targets
}

// Target returns the bundle with a name. Without one it returns minimal, which installs whichever way it is applied, or
// else the first.
func (c *Config) Target(name string) (Target, error) {
	var names []string
	targets := c.Targets("")
	for _, target := range targets {
		if target.Name == cmp.Or(name, Minimal) {
			return target, nil
		}
		names = append(names, target.Name)
	}
	switch {
	case names == nil:
		return Target{}, diag.Usagef("%s switches every bundle off", c.File)
	case name == "":
		return targets[0], nil
	}
	return Target{}, diag.Usagef("--bundle is %s, and must be switched on; not %q", strings.Join(names, " or "), name)
}

// IsSingleFile reports whether a path is the file of a whole bundle. out is as for Folder.
func (c *Config) IsSingleFile(path, out string) bool {
	return slices.ContainsFunc(c.Targets(out), func(t Target) bool { return t.File == path })
}

func (c *Config) checkBundles() diag.List {
	var findings diag.List
	for name, b := range c.Bundles {
		fail := func(at []any, format string, args ...any) {
			findings = append(findings, mistake(c.document, append([]any{"bundles", name}, at...), format, args...))
		}
		switch guess := diag.DidYouMean(name, []string{Full, Minimal}); {
		case name == Full || name == Minimal:
		case guess != "":
			fail(nil, "is too like the name of another bundle: %s", guess)
		case !plainName.MatchString(name):
			fail(nil, "must have a name of lower-case letters, digits and dashes")
		}
		// From the document, since Budget cannot tell 0 from a missing key.
		if budget, ok := c.document.At("bundles", name, "budget").(int64); ok && budget <= 0 {
			fail([]any{"budget"}, "must be a positive number of bytes, not %d", budget)
		}
		if budget, ok := c.document.At("bundles", name, "nodeBudget").(int64); ok && budget <= 0 {
			fail([]any{"nodeBudget"}, "must be a positive number of nodes, not %d", budget)
		}
		for kind, budget := range b.Budgets {
			if budget <= 0 {
				fail([]any{"budgets", kind}, "must be a positive number of bytes, not %d", budget)
			}
		}
		const wanted = "must end in .yaml or .yml, and have no folder and no placeholder but %s; not %q"
		if b.FileName != "" && !IsFileName(b.FileName) {
			fail([]any{"fileName"}, wanted, strings.Join(Placeholders, ", "), b.FileName)
		}
		for kind, pattern := range b.FileNames {
			if !IsFileName(pattern) {
				fail([]any{"fileNames", kind}, wanted, strings.Join(Placeholders, ", "), pattern)
			}
		}
		if b.Helm != nil && (strings.ContainsAny(b.Helm.If, "\r\n") || strings.Contains(b.Helm.If, "}}")) {
			fail([]any{"helm", "if"}, "must be one line without braces, such as .Values.crds.install")
		}
	}
	return findings
}

// IsFileName reports whether a pattern can name the file of a CRD.
func IsFileName(pattern string) bool {
	for _, placeholder := range Placeholders {
		pattern = strings.ReplaceAll(pattern, placeholder, "x")
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(pattern, ".yml"), ".yaml")
	return stem != pattern && stem != "" && stem != "kustomization" && !strings.ContainsAny(stem, "{}/\\\r\n")
}
