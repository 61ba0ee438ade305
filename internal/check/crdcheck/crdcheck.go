// Package crdcheck runs the API server's own checks on CRDs, in process.
package crdcheck

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Checker checks CRDs. It is safe for concurrent use.
type Checker struct {
	compiler *rules.Compiler
	// accepted holds the digest of each subtree that the server has passed.
	accepted sync.Map
}

// NewChecker returns a Checker whose CEL rules must also pass compiler, which may be for an older server.
func NewChecker(compiler *rules.Compiler) *Checker { return &Checker{compiler: compiler} }

// CRD returns what the API server would refuse in a CRD, each complaint at the place that caused it.
func (k *Checker) CRD(ctx context.Context, crd *schema.Unrolled) diag.List {
	fields := k.compiler.FieldFindings(crd)
	if k.passesInParts(ctx, crd) {
		return fields
	}
	errs := validation.ValidateCustomResourceDefinition(ctx, crd.Internal())
	findings := k.compiler.Findings(crd)
	worded := len(findings) > 0

	// The server stops before defaults if the structure is wrong, and before rules if a default is. Taking out what it
	// complained of shows what lay behind.
	for round := 0; round < 3 && len(errs) > 0; round++ {
		slices.SortFunc(errs, func(a, b *field.Error) int {
			return strings.Compare(a.Field+a.Detail, b.Field+b.Detail)
		})
		repaired := crd
		for _, err := range errs {
			c := locate(crd, err)
			if worded && c.isAboutCompiling() || round > 0 && c.keyword != "default" && c.keyword != rulesKeyword {
				continue
			}
			findings = append(findings, c.finding())
			repaired = c.repair(repaired)
		}
		if repaired == crd {
			break
		}
		crd = repaired
		errs = validation.ValidateCustomResourceDefinition(ctx, crd.Internal())
	}
	return append(findings, fields...)
}

const rulesKeyword = "x-kubernetes-validations"

// complaint is an error of the server, traced to a node.
type complaint struct {
	*field.Error
	crd *schema.Unrolled
	// version is -1 for an error outside the schemas.
	version int
	path    schema.Path
	keyword string
	// index is that of the rule, for the rules' keyword.
	index int
}

var (
	schemaPrefix = regexp.MustCompile(`^spec\.(?:validation|versions\[(\d+)\]\.schema)\.openAPIV3Schema`)
	fieldStep    = regexp.MustCompile(`[^.\[\]]+`)
)

func locate(crd *schema.Unrolled, err *field.Error) complaint {
	c := complaint{Error: err, crd: crd, version: -1}
	match := schemaPrefix.FindStringSubmatch(err.Field)
	if match == nil {
		return c
	}
	c.version, _ = strconv.Atoi(match[1])
	n := crd.Roots[c.version]
	rest := err.Field[len(match[0]):]
	for stepped := true; stepped; {
		stepped = false
		for step, child := range n.Children() {
			written := ".properties[" + step + "]"
			if step == schema.Each {
				written = "." + n.ElemKeyword()
			}
			if after, ok := strings.CutPrefix(rest, written); ok && (after == "" || after[0] == '.') {
				n = child
				rest = after
				c.path = append(c.path, step)
				stepped = true
				break
			}
		}
	}
	if steps := fieldStep.FindAllString(rest, 2); steps != nil {
		c.keyword = steps[0]
		c.index, _ = strconv.Atoi(steps[len(steps)-1])
	}
	return c
}

func (c complaint) isAboutCompiling() bool {
	return c.version >= 0 &&
		(strings.Contains(c.Detail, "estimated") || c.keyword == rulesKeyword && (c.Type == field.ErrorTypeInternal ||
			strings.Contains(c.Detail, "failed: ") || strings.Contains(c.Detail, "must evaluate to")))
}

// reason is the server's message without the Go dump of a large value.
func (c complaint) reason() string {
	if body := c.ErrorBody(); len(body)-len(c.Detail) < 120 {
		return body
	}
	return c.Detail
}

func (c complaint) finding() diag.Finding {
	if c.version < 0 {
		return c.frameFinding()
	}
	path := c.path
	key := c.keyword
	subject := c.keyword
	last := len(path) - 1
	switch n := c.crd.Roots[c.version].At(path); {
	case key == rulesKeyword && c.index < len(n.XValidations):
		key = schema.RuleKey(n.XValidations[c.index].Rule)
		subject = "rule"
	case last >= 2 && path[last-1] == schema.Each &&
		(strings.Contains(c.Detail, "list-map-keys") || strings.Contains(c.Detail, "parent array")):
		// The server blames the key field, which is fine but for the list that made it a key.
		path, key, subject = path[:last-1], "x-kubernetes-list-map-keys", "the list key "+path[last]
	case last >= 1 && path[last] == schema.Each && strings.Contains(c.Detail, "x-kubernetes-list-type"):
		path, key, subject = path[:last], "x-kubernetes-list-type", "its items' "+key
	case key == "x-kubernetes-list-map-keys" && n.Origin.Marks[key].File == "":
		key = "x-kubernetes-list-type"
	}
	source := c.crd.SourceOf(c.version, path, key)
	message := strings.ReplaceAll(c.reason(), c.Field+" in body ", "")
	message = strings.ReplaceAll(message, ":  in body ", ": ")
	if subject != "" {
		message = subject + ": " + message
	}
	f := diag.Errorf(source.Position, "crd-invalid", "%s: %s", source.Label, message).WithPath(path.String())
	if c.keyword == "uniqueItems" {
		f.Hint = "use +listType=set, which is x-kubernetes-list-type: set"
	}
	if source.Imported {
		f.Hint = "this is in a dependency: correct it with a patch whose path is " + path.String()
	}
	return f
}

func (c complaint) frameFinding() diag.Finding {
	written := servererr.CRDField(c.Field)
	var location []any
	for _, step := range fieldStep.FindAllString(written, -1) {
		if index, err := strconv.Atoi(step); err == nil {
			location = append(location, index)
		} else {
			location = append(location, step)
		}
	}
	f := diag.Errorf(c.crd.Position(location...), "crd-invalid", "%s: %s: %s", c.crd.Kind(), written, c.reason())
	if strings.Contains(written, "api-approved") {
		f.Hint = "set it under annotations in crdpatch.yaml, or with +kubebuilder:metadata:annotations"
	}
	return f
}

// repair returns the CRD without what the complaint is about.
func (c complaint) repair(crd *schema.Unrolled) *schema.Unrolled {
	if c.version < 0 || len(c.path) == 0 || c.keyword == rulesKeyword {
		return crd
	}
	return crd.WithRoots(func(_ int, root *schema.Node) *schema.Node {
		if root.At(c.path) == nil {
			return root
		}
		return root.EditAt(c.path, func(n *schema.Node) *schema.Node {
			if c.keyword == "default" {
				return n.With(func(p *schema.Props) { p.Default = nil })
			}
			if n.Type != schema.Object && n.Type != schema.Array {
				return schema.Any()
			}
			return n.With(func(p *schema.Props) {
				*p = schema.Props{
					Type: p.Type, Required: p.Required, XListType: p.XListType, XListMapKeys: p.XListMapKeys,
				}
			})
		})
	})
}
