package generate

import (
	"go/ast"
	"slices"
	"strings"

	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// otherGenerators are the +kubebuilder: markers that are not about CRDs.
var otherGenerators = []string{
	"kubebuilder:rbac", "kubebuilder:webhook", "kubebuilder:webhookconfiguration", "kubebuilder:object:root",
	"kubebuilder:object:generate", "kubebuilder:ac", "kubebuilder:scaffold", "kubebuilder:docs-gen",
	"kubebuilder:controller", "kubebuilder:informers",
}

var targetNames = map[markers.TargetType]string{
	markers.DescribesPackage: "a package", markers.DescribesType: "a type", markers.DescribesField: "a field",
}

// lintMarkers reports the markers in the user's packages that would otherwise do nothing, in silence.
func (p *program) lintMarkers() {
	for _, pkg := range p.parsed {
		if !pkg.own {
			continue
		}
		for _, file := range pkg.Syntax {
			for _, group := range file.Comments {
				for _, comment := range group.List {
					if text := markerText(comment); isOurs(text) {
						p.lintMarker(text, comment, pkg.targetsOf(file, group))
					}
				}
			}
		}
	}
}

// isOurs reports whether a marker is meant for a CRD generator, even with its first word misspelt.
func isOurs(text string) bool {
	tool, _, found := strings.Cut(strings.TrimPrefix(text, "+"), ":")
	if !found || tool != "kubebuilder" && diag.Nearest(tool, []string{"kubebuilder", "crdpatch"}, 1) == nil {
		return false
	}
	return !slices.ContainsFunc(otherGenerators, func(name string) bool {
		rest, ok := strings.CutPrefix(text[1:], name)
		return ok && (rest == "" || strings.ContainsAny(rest[:1], ":= "))
	})
}

// targetsOf returns what the markers in a comment can describe.
func (pkg *goPackage) targetsOf(file *ast.File, group *ast.CommentGroup) []markers.TargetType {
	var targets []markers.TargetType
	if owner := pkg.indexed().owners[group]; owner != nil {
		targets = append(targets, owner.target())
	}
	if pkg.describesPackage(file, group) {
		targets = append(targets, markers.DescribesPackage)
	}
	return targets
}

func (p *program) lintMarker(text string, comment *ast.Comment, targets []markers.TargetType) {
	name, _, _ := strings.Cut(text, "=")
	var fitting []string
	for _, target := range []markers.TargetType{markers.DescribesField, markers.DescribesType, markers.DescribesPackage} {
		_, isPatch := patchOperations()[strings.TrimPrefix(name, patchPrefix)]
		if isPatch && target != markers.DescribesPackage || registry().Lookup(text, target) != nil {
			if slices.Contains(targets, target) {
				return
			}
			fitting = append(fitting, targetNames[target])
		}
	}

	at := p.position(comment.Pos())
	if fitting != nil {
		place := "is above no type or field"
		if len(targets) > 0 && targets[0] != markers.DescribesPackage {
			place = "is on " + targetNames[targets[0]]
		}
		p.report(diag.Errorf(at, "marker-misplaced", "%s %s, where it does nothing", name, place).
			WithHint("move it into the comment of " + strings.Join(fitting, " or ") + ", or delete it"))
		return
	}
	message := "unknown marker " + name
	if nearest := nearestMarker(name[1:]); nearest != "" {
		message += ": did you mean +" + nearest + "?"
	}
	p.report(diag.Errorf(at, "marker-unknown", "%s", message))
}

// nearestMarker compares name without its first argument too, as in kubebuilder:printcolum:name.
func nearestMarker(name string) string {
	names := slices.Clone(otherGenerators)
	for _, definition := range registry().AllDefinitions() {
		names = append(names, definition.Name)
	}
	for key := range patchOperations() {
		names = append(names, patchPrefix[1:]+key)
	}
	name, _, _ = strings.Cut(name, " ")
	tool, _, _ := strings.Cut(name, ":")
	last := strings.LastIndex(name, ":")
	slices.Sort(names)
	// The right last word under the wrong prefix, as in kubebuilder:validation:default, beats a near spelling.
	for _, known := range names {
		if len(name) > last+4 && strings.EqualFold(known[strings.LastIndex(known, ":")+1:], name[last+1:]) &&
			strings.HasPrefix(known, tool) && strings.Contains(known, ":items:") == strings.Contains(name, ":item") {
			return known
		}
	}
	whole, short := diag.Nearest(name, names, 1), diag.Nearest(name[:max(last, 1)], names, 1)
	if short != nil && (whole == nil || diag.Distance(name[:max(last, 1)], short[0]) < diag.Distance(name, whole[0])) {
		return short[0]
	}
	return strings.Join(whole, "")
}
