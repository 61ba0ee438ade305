package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Findings returns the rules of a CRD that do not compile or cost too much, each at the place where it is written.
func (c *Compiler) Findings(crd *schema.Unrolled) diag.List {
	var findings diag.List
	for version, root := range crd.Roots {
		report := func(s Use, code, message string) diag.Finding {
			source := crd.SourceOf(version, s.Path, schema.RuleKey(s.Rule.Rule))
			return diag.Errorf(source.Position, code, "%s: %s", source.Label, message).WithPath(s.Path.String()).
				About(crd.Resource(version))
		}
		var affordable []Use
		for _, s := range costliestFirst(c.Uses(root)) {
			switch {
			case s.Error != "":
				findings = append(findings, report(s, "cel-compile",
					"the rule does not compile: "+compileError(s.Error)).WithHint(c.compileHint(s)))
			case s.OverLimit():
				causes, hint := multipliers(crd, version, s)
				findings = append(findings,
					report(s, "cel-cost", fmt.Sprintf("the rule's estimated cost is %s, over the limit of %s%s",
						costText(max(s.Cost, s.MessageCost)), diag.Number(RuleLimit), causes)).
						WithSubject("estimated cost").WithHint(hint))
			default:
				affordable = append(affordable, s)
			}
		}
		if total := Total(affordable); total > SchemaLimit {
			copies := ByRule(affordable)[0]
			s := copies[0]
			count := len(copies)
			cost := Total(copies)
			causes, hint := multipliers(crd, version, s)
			findings = append(findings, report(s, "cel-total-cost", fmt.Sprintf(
				"the rules of %s %s cost %s together, over the limit of %s; this one costs %s in %s%s", crd.Kind(),
				crd.Spec.Versions[version].Name,
				costText(total), diag.Number(SchemaLimit), costText(cost), diag.Plural(count, "place"), causes)).
				WithSubject("together").WithHint(hint))
		}
	}
	return findings
}

// ByRule groups the uses of each rule. Within a group the costliest use comes first, and so does the costliest group.
func ByRule(uses []Use) [][]Use {
	var groups [][]Use
	index := map[string]int{}
	for _, s := range costliestFirst(uses) {
		if _, seen := index[s.Rule.Rule]; !seen {
			index[s.Rule.Rule] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[s.Rule.Rule]] = append(groups[index[s.Rule.Rule]], s)
	}
	slices.SortStableFunc(groups, func(a, b []Use) int { return cmp.Compare(Total(b), Total(a)) })
	return groups
}

func costliestFirst(uses []Use) []Use {
	return slices.SortedStableFunc(slices.Values(uses), func(a, b Use) int { return cmp.Compare(b.Total(), a.Total()) })
}

func costText(cost uint64) string {
	if cost == math.MaxUint64 {
		return "beyond counting"
	}
	return diag.Number(cost)
}

// compileError drops the compiler's prefixes and its drawing of the source line.
func compileError(detail string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(detail, "compilation failed: ")) {
		if !strings.HasPrefix(line, " | ") {
			lines = append(lines, strings.Replace(strings.TrimSpace(line), "ERROR: <input>:", "at ", 1))
		}
	}
	return strings.Join(lines, "; ")
}

func (c *Compiler) compileHint(s Use) string {
	if s.Rule.OptionalOldSelf != nil && c.target < hasOptionalOldSelf {
		return fmt.Sprintf("Kubernetes %s ignores optionalOldSelf: %s", c.target, raiseTarget(hasOptionalOldSelf))
	}
	if _, rest, ok := strings.Cut(s.Error, "undefined field '"); ok {
		name, _, _ := strings.Cut(rest, "'")
		names := s.Node.FieldNames()
		for _, read := range Reads(s.Node, s.Rule) {
			n := s.Node.At(read.Path)
			if n.Hints.Cut {
				return "the rule reads below the levels of the recursive type that are validated: raise them with +crdpatch:depth"
			}
			names = append(names, n.FieldNames()...)
		}
		if escaped, _ := apiservercel.Escape(name); escaped != name && slices.Contains(names, name) {
			return fmt.Sprintf(`write self.%s, or set kubernetes to "1.32" or later: before that, a rule cannot name a field by a word that CEL reserves`, escaped)
		}
		if slices.Contains(names, name) {
			return "a rule cannot read a free-form field: give " + name + " a type"
		}
		return diag.DidYouMean(name, names)
	}
	if strings.Contains(s.Error, "undeclared reference") {
		return fmt.Sprintf("check the spelling, and that Kubernetes %s allows the function in CRDs; kubernetes in crdpatch.yaml sets the target", c.target)
	}
	return ""
}

// multipliers names the unbounded lists, maps and strings around a rule and in what it reads, and how to bound them.
func multipliers(crd *schema.Unrolled, version int, s Use) (causes, hint string) {
	var paths []schema.Path
	for i, step := range s.Path {
		if step == schema.Each {
			paths = append(paths, s.Path[:i])
		}
	}
	paths = append(paths, s.Path)
	for _, read := range Reads(s.Node, s.Rule) {
		path := slices.Concat(s.Path, read.Path)
		if n := s.Node.At(read.Path); read.Whole && n.Elem != nil {
			paths = append(paths, path, path.Child(schema.Each))
		} else if read.Whole || n.Elem != nil {
			paths = append(paths, path)
		}
	}
	var names, fixes []string
	for _, path := range paths {
		n := crd.Roots[version].At(path)
		if len(path) == 1 && path[0] == "metadata" && n.Child("generateName") == nil {
			names = append(names, "metadata.name")
			fixes = append(fixes,
				`the patch {path: metadata, set: {properties: {name: {type: string, maxLength: 253}, generateName: {type: string, maxLength: 253}}}}`)
		}
		if bound, keyword := boundOf(n); bound == nil && keyword != "" && !slices.Contains(names, path.String()) {
			names = append(names, path.String())
			fixes = append(fixes, boundingFix(crd, version, path, keyword))
		}
	}
	if names == nil {
		return "", "lower the maxItems, maxProperties and maxLength around and under the rule, or simplify it"
	}
	return "; it is multiplied by the unbounded " + strings.Join(names, ", "), "bound them with " +
		strings.Join(fixes, ", ")
}

func boundingFix(crd *schema.Unrolled, version int, path schema.Path, keyword string) string {
	root := crd.Roots[version]
	holder := path
	prefix := ""
	if last := len(path) - 1; path[last] == schema.Each && root.At(path[:last]).Type == schema.Array {
		holder = path[:last]
		prefix = "items:"
	}
	if source := root.At(holder).Origin.Source; source.File != "" && !source.Imported &&
		holder[len(holder)-1] != schema.Each {
		return fmt.Sprintf("+kubebuilder:validation:%sM%s=N on %s (%s)", prefix, keyword[1:], source.Label,
			source.Position)
	}
	return fmt.Sprintf("the patch {path: %q, set: {%s: N}}", path, keyword)
}
