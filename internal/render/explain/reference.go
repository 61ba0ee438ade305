package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/render/catalog"
	"github.com/crdpatch/crdpatch/internal/render/markdown"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// section describes one type.
type section struct {
	*catalog.Type
	// facts hold wherever the type is used. Any others are shown at the field.
	facts  []Fact
	used   bool
	usedIn []*section
}

type reference struct {
	strings.Builder
	types    *catalog.Types
	sections map[*catalog.Type]*section
}

// Reference returns Markdown with a linked section for each type of the CRDs, which may have cycles. A Go type that a
// patch changed in one place has a section for each form. It starts with comment, which is not escaped.
func Reference(crds []*schema.CRD, comment string) []byte {
	crds = schema.WithImplicitFields(crds)
	r := &reference{sections: map[*catalog.Type]*section{}}
	r.types = catalog.New(schema.Roots(crds), catalog.View{
		Definition: func(n *schema.Node) string { return fmt.Sprint(n.Origin.Type, n.Required) },
		Use:        func(n *schema.Node) string { return n.Description + string(n.JSON()) },
	}).Types(crds...)
	sections := r.plan(schema.Roots(crds))

	fmt.Fprintf(r,
		"<!-- %s -->\n\n# API reference\n\n| Kind | API version | Scope | Plural and short names |\n|---|---|---|---|\n", comment)
	for _, crd := range crds {
		for i, version := range crd.Spec.Versions {
			apiVersion := markdown.Code(crd.Spec.Group + "/" + version.Name)
			if !version.Served {
				apiVersion += " (not served)"
			} else if version.Deprecated {
				apiVersion += " (deprecated)"
			}
			fmt.Fprintf(r, "| %s | %s | %s | %s |\n", r.sectionOf(crd.Roots[i]).link(crd.Kind()), apiVersion,
				markdown.Text(string(crd.Spec.Scope)),
				markdown.Text(strings.Join(append([]string{crd.Spec.Names.Plural}, crd.Spec.Names.ShortNames...),
					", ")))
		}
	}
	for _, s := range sections {
		r.write(s)
	}
	return []byte(r.String())
}

// plan returns the sections: those of the kinds, and then the others by name.
func (r *reference) plan(roots []*schema.Node) []*section {
	var sections []*section
	first := map[schema.TypeName]*section{}
	for _, t := range r.types.All {
		goType := t.Node.Origin.Type
		// A relaxed copy has nothing to add but that it is relaxed.
		if s := first[goType]; s != nil && goType.Name != "" && t.Node.Hints.Relaxed {
			r.sections[t] = s
			continue
		}
		s := &section{Type: t}
		r.sections[t] = s
		first[goType] = cmp.Or(first[goType], s)
		sections = append(sections, s)
	}
	use := func(n *schema.Node, holder *section) {
		s := r.sectionOf(n)
		if s == nil {
			return
		}
		if holder != nil && !slices.Contains(s.usedIn, holder) {
			s.usedIn = append(s.usedIn, holder)
		}
		if r.types.Of(n) != s.Type {
			return
		}
		facts := ownFacts(n, writtenFacts)
		if !s.used {
			s.used = true
			s.facts = slices.Clone(facts)
		}
		s.facts = slices.DeleteFunc(s.facts, func(f Fact) bool {
			return f.Name == "default" || !slices.Contains(facts, f)
		})
	}
	for _, root := range roots {
		use(root, nil)
	}
	kinds := len(slices.DeleteFunc(slices.Clone(sections), func(s *section) bool { return !s.used }))
	for _, s := range sections {
		for _, child := range s.Node.Children() {
			use(catalog.Inside(child), s)
		}
	}
	slices.SortFunc(sections[kinds:], func(a, b *section) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	return sections
}

func (r *reference) sectionOf(n *schema.Node) *section { return r.sections[r.types.Of(n)] }

func (s *section) link(text string) string {
	return "[" + markdown.Text(text) + "](#" + strings.ToLower(s.Name) + ")"
}

func (r *reference) write(s *section) {
	fmt.Fprintf(r, "\n## %s\n", markdown.Text(s.Name))
	description := s.Node.Origin.TypeDoc
	if s.Node.Origin.Type.Name == "" {
		description = s.Node.Description
	}
	for _, paragraph := range schema.Paragraphs(description) {
		fmt.Fprintf(r, "\n%s\n", markdown.Prose(paragraph))
	}
	if len(s.usedIn) > 0 {
		var links []string
		for _, holder := range s.usedIn {
			links = append(links, holder.link(holder.Name))
		}
		slices.Sort(links)
		fmt.Fprintf(r, "\nUsed in %s.\n", strings.Join(links, ", "))
	}
	if len(s.facts) > 0 {
		fmt.Fprintf(r, "\n- %s\n", strings.Join(factTexts(s.facts), "\n- "))
	}
	r.WriteString("\n| Field | Type | Description | Constraints |\n|---|---|---|---|\n")
	for name, n := range s.Node.Children() {
		r.row(name, n, s.Node.Demands(name))
	}
}

func (r *reference) row(name string, n *schema.Node, required bool) {
	facts := factsOf(n, writtenFacts)
	inside := catalog.Inside(n)
	if s := r.sectionOf(inside); s != nil && r.types.Of(inside) != s.Type {
		facts = append(facts, Fact{Name: "the constraints of its type are not enforced here"})
	} else if s != nil {
		facts = slices.DeleteFunc(facts, func(f Fact) bool {
			f.Name = strings.ReplaceAll(f.Name, eachPrefix, "")
			return slices.Contains(s.facts, f)
		})
	}
	if required {
		facts = append([]Fact{{Name: "required"}}, facts...)
	}
	paragraphs := schema.Paragraphs(descriptionOf(n))
	for i := range paragraphs {
		paragraphs[i] = markdown.Prose(paragraphs[i])
	}
	typeName := typeOf(n, func(n *schema.Node) string {
		if s := r.sectionOf(n); s != nil {
			return s.link(s.Title)
		} else if n.Elem == nil {
			return markdown.Text(scalarType(n))
		}
		return ""
	})
	fmt.Fprintf(r, "| %s | %s | %s | %s |\n", markdown.Code(name), typeName, strings.Join(paragraphs, "<br>"),
		strings.Join(factTexts(facts), "<br>"))
}

func factTexts(facts []Fact) []string {
	texts := make([]string, len(facts))
	for i, fact := range facts {
		texts[i] = fact.Name
		if fact.Value != "" {
			texts[i] += ": " + markdown.Code(fact.Value)
		}
		if fact.Note != "" {
			texts[i] += " (" + markdown.Text(fact.Note) + ")"
		}
	}
	return texts
}
