package rules

import (
	"cmp"
	"fmt"
	"slices"

	"cel.dev/cel-go/common/ast"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// DefaultKubernetes is the newest release whose real API server the tests run.
const DefaultKubernetes = "1.34"

// target is the minor version of the oldest API server that must accept a CRD. Kubernetes' library knows which of its
// own CEL functions each release has. This file holds the other ways in which older releases differ from it.
type target uint

// The releases that changed what a CRD may hold.
const (
	hasRules             target = 25
	hasMessageExpression target = 27
	hasReasonAndPath     target = 28
	hasOptionalOldSelf   target = 30
	// knowsSelectableFields has the field behind a feature gate, and drops it.
	knowsSelectableFields target = 30
	hasSelectableFields   target = 31
	boundsIntOrString     target = 34
	boundsMetadataName    target = 37
)

// laterFunctions came with a release of cel-go, which Kubernetes' list of versions does not show.
var laterFunctions = map[string]target{"first": 33, "last": 33, "unwrap": 34, "unwrapOpt": 34}

func parseTarget(kubernetes string) (target, error) {
	parsed, err := version.ParseGeneric(cmp.Or(kubernetes, DefaultKubernetes))
	if err != nil || parsed.Major() != 1 || parsed.Minor() == 0 {
		return 0, fmt.Errorf("%q is not a Kubernetes version such as 1.30", kubernetes)
	}
	return target(parsed.Minor()), nil
}

func (t target) String() string { return fmt.Sprintf("1.%d", uint(t)) }

// compatibility is the release whose CEL functions t allows in a new CRD: the one before it, so that it can be rolled
// back.
func (t target) compatibility() *version.Version { return version.MajorMinor(1, uint(t)-1) }

// view returns a schema in which the library's compiler finds what the target's finds in n.
func (t target) view(n *schema.Node, isResource bool) *schema.Node {
	if isResource {
		n = t.viewOfResource(n)
	}
	return schema.NewRewriter(func(n *schema.Node) *schema.Node {
		if n.XEmbeddedResource {
			n = t.viewOfResource(n)
		}
		if t < boundsIntOrString && n.XIntOrString && n.MaxLength != nil {
			n = n.With(func(p *schema.Props) { p.MaxLength = nil })
		}
		if t < hasOptionalOldSelf && len(n.XValidations) > 0 {
			n = n.With(func(p *schema.Props) {
				p.XValidations = slices.Clone(p.XValidations)
				for i := range p.XValidations {
					p.XValidations[i].OptionalOldSelf = nil
				}
			})
		}
		return n
	}).Rewrite(n)
}

// viewOfResource declares the fields that the library would otherwise declare with a bound on the name.
func (t target) viewOfResource(n *schema.Node) *schema.Node {
	isMissing := func(path schema.Path) bool { return n.At(path) == nil || n.At(path).Type != schema.String }
	paths := []schema.Path{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "generateName"}}
	if t >= boundsMetadataName || !slices.ContainsFunc(paths, isMissing) {
		return n
	}
	text := schema.New(schema.Props{Type: schema.String})
	metadata := schema.New(schema.Props{Type: schema.Object}).WithChild("name", text).WithChild("generateName", text)
	return n.WithChild("apiVersion", text).WithChild("kind", text).WithChild("metadata", metadata)
}

// lacks says what the target does not have of a rule that the library compiles, or "".
func (t target) lacks(rule apiextensionsv1.ValidationRule) string {
	needs := func(what string, release target) string {
		return fmt.Sprintf("%s needs Kubernetes %s, and the target is %s", what, release, t)
	}
	switch {
	case t < hasRules:
		return needs("a validation rule", hasRules)
	case t < hasMessageExpression && rule.MessageExpression != "":
		return needs("messageExpression", hasMessageExpression)
	case t < hasReasonAndPath && (rule.Reason != nil || rule.FieldPath != ""):
		return needs("a rule's reason or fieldPath", hasReasonAndPath)
	}
	for _, expression := range []string{rule.Rule, rule.MessageExpression} {
		tree := Parse(expression)
		if expression == "" || tree == nil {
			continue
		}
		for _, call := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.CallKind)) {
			name := call.AsCall().FunctionName()
			if t < laterFunctions[name] {
				return needs(name+"()", laterFunctions[name])
			}
		}
	}
	return ""
}

// FieldFindings reports the fields of a CRD, outside its schemas, that the target does not have.
func (c *Compiler) FieldFindings(crd *schema.Unrolled) diag.List {
	var findings diag.List
	for i, v := range crd.Spec.Versions {
		if len(v.SelectableFields) == 0 || c.target >= hasSelectableFields {
			continue
		}
		at := crd.Position("spec", "versions", i, "selectableFields")
		f := diag.Errorf(at, "crd-invalid", "%s: Kubernetes %s refuses selectableFields", crd.Kind(), c.target)
		if c.target >= knowsSelectableFields {
			f = diag.Warningf(at, "field-ignored", "%s: Kubernetes %s drops selectableFields", crd.Kind(), c.target)
		}
		findings = append(findings, f.About(crd.Resource(i)).WithHint(raiseTarget(hasSelectableFields)))
	}
	return findings
}

func raiseTarget(release target) string {
	return fmt.Sprintf("if no cluster of yours is older, set kubernetes: %q in crdpatch.yaml", release)
}
