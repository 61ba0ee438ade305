package fit

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// ApplyBudget returns the most bytes of JSON with which plain `kubectl apply` takes a CRD. It copies the CRD into an
// annotation, which shares a limit with the CRD's own.
func ApplyBudget(crd *schema.Unrolled) int {
	budget := schema.AnnotationLimit - len(corev1.LastAppliedConfigAnnotation) - len(`"annotations":{},`+"\n")
	for key, value := range crd.Meta.Annotations {
		budget -= len(key) + len(value)
	}
	return budget
}

// KeepApplicable shrinks a CRD that is too large for plain `kubectl apply` only through what crdpatch adds to it. It
// gives up the descriptions that crdpatch added and, if that is not enough, the least of the others; never a check. It
// returns any other CRD as it is, and reports whether the result is as applicable as the CRD was.
func KeepApplicable(crd *schema.Unrolled) (*schema.Unrolled, Report, bool) {
	budget := ApplyBudget(crd)
	report := Report{Budget: budget, Before: crd.Size(schema.TextSizer())}
	report.Size = report.Before
	if report.Size <= budget || crd.Size(sizerWithoutAdditions()) > schema.AnnotationLimit {
		return crd, report, true
	}
	if crd.Size(schema.BareSizer()) > budget {
		return crd, report, false
	}

	countText := schema.Memo(func(n *schema.Node, count func(*schema.Node) int) int {
		texts := min(len(n.Description), 1)
		for _, child := range n.Children() {
			texts += count(child)
		}
		return texts
	})
	dropped := 0
	rewriter := schema.NewRewriter(func(n *schema.Node) *schema.Node {
		if isAddition(n) {
			n = n.Copy()
			n.Description = ""
		}
		return n
	})
	lighter := crd.WithRoots(func(_ int, root *schema.Node) *schema.Node {
		edited := rewriter.Rewrite(root)
		dropped += countText(root) - countText(edited)
		return edited
	})
	report.Size = lighter.Size(schema.TextSizer())
	if report.Size > budget {
		f := newFitter(lighter, Budget{Bytes: budget})
		f.closeAll()
		f.grow()
		lighter = f.build(&report)
	}
	report.Undescribed += dropped
	return lighter, report, true
}

func isAddition(n *schema.Node) bool { return n.Hints.Added || n.Hints.Level > 0 }

// sizerWithoutAdditions estimates the bytes of what controller-gen, or a CRD's vendor, writes. It errs towards fewer.
func sizerWithoutAdditions() func(*schema.Node) int {
	return schema.Memo(func(n *schema.Node, sizeOf func(*schema.Node) int) int {
		original := n.MapChildren(func(step string, child *schema.Node) *schema.Node {
			if isAddition(child) && step != schema.Each {
				return nil
			}
			return child
		})
		if wire := n.Origin.Wire; wire != nil {
			original = original.With(func(p *schema.Props) { dropDerived(p, wire.Props) })
		}
		size := schema.OwnSize(original) + schema.TextSize(n.Description)
		for _, child := range original.Children() {
			if !isAddition(child) {
				size = min(size+sizeOf(child), schema.Huge)
			}
		}
		return size
	})
}

// dropDerived takes out the checks that follow from the Go type. controller-gen has its own pattern for a quantity.
func dropDerived(p *schema.Props, wire schema.Props) {
	if p.Minimum == wire.Minimum {
		p.Minimum = nil
	}
	if p.Maximum == wire.Maximum {
		p.Maximum = nil
	}
	if wire.Pattern != "" && !p.XIntOrString {
		p.AllOf = nil
		if p.Pattern == wire.Pattern {
			p.Pattern = ""
		}
	}
	if !p.XIntOrString && wire.AnyOf != nil {
		p.AnyOf = nil
	}
	if wire.XValidations != nil {
		p.XValidations = nil
	}
}

// closeAll puts the whole structure in the schema.
func (f *fitter) closeAll() {
	var closeBelow func(*place)
	closeBelow = func(p *place) {
		if p.open {
			f.room -= f.closingCost(p)
			f.close(p)
		}
		for i := range p.children {
			closeBelow(&p.children[i])
		}
	}
	for _, root := range f.roots {
		closeBelow(root)
	}
}
