package passes

import (
	"regexp"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

var identifier = regexp.MustCompile(`\w+`)

// EmptyBytes is a repair.
var EmptyBytes = Pass{
	Name: "empty-bytes",
	Doc:  "Accepts the empty string for a Go []byte.",
	Run:  acceptEmptyBytes,
}

// acceptEmptyBytes checks a Go []byte by pattern, because `format: byte` refuses the "" that an empty one is written
// as. The format stays where "" is refused anyway, and where a CEL rule may read the value: it makes the rule see
// bytes rather than base64 text.
func acceptEmptyBytes(crds []*schema.CRD, _ Report) []*schema.CRD {
	mentioned := map[string]bool{}
	schema.Visit(func(_ schema.Path, n *schema.Node) {
		for _, rule := range n.XValidations {
			for _, word := range identifier.FindAllString(rule.Rule, -1) {
				mentioned[word] = true
			}
		}
	}, schema.Roots(crds)...)

	var byPattern func(n *schema.Node, depth int) *schema.Node
	byPattern = func(n *schema.Node, depth int) *schema.Node {
		switch {
		case len(n.XValidations) > 0 || depth > 10:
			return n
		case n.Elem != nil:
			return n.MapChildren(func(_ string, child *schema.Node) *schema.Node { return byPattern(child, depth+1) })
		case n.Format != "byte" || n.Origin.Wire == nil || n.Origin.Wire.Format != "byte" ||
			n.MinLength != nil && *n.MinLength > 0:
			return n
		}
		wire := schema.Props{Type: schema.String, Pattern: schema.BytesPattern}
		n = n.With(func(p *schema.Props) {
			p.Format = ""
			*p, _ = schema.Tighten(*p, wire) // A pattern contradicts nothing.
		})
		origin := *n.Origin
		origin.Wire, n.Origin = schema.NewKeywords(wire), &origin
		return n
	}
	return schema.Rewrite(crds, func(n *schema.Node) *schema.Node {
		return n.MapChildren(func(step string, child *schema.Node) *schema.Node {
			if step == schema.Each || mentioned[step] {
				return child
			}
			return byPattern(child, 0)
		})
	})
}
