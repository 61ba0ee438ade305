package gotypes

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

// markerUse is a marker where it is written.
type markerUse struct {
	text string
	at   diag.Position
	// owner is nil above no type or field.
	owner *declaration
	// targets are what a marker here can describe.
	targets []markers.TargetType
}

// lintMarkers reports the markers in the user's packages that would otherwise do nothing, in silence.
func (b *builder) lintMarkers() {
	for _, pkg := range b.parsed {
		if !pkg.own {
			continue
		}
		for _, file := range pkg.Syntax {
			for _, group := range file.Comments {
				for _, comment := range group.List {
					if text := markerText(comment); text != "" {
						b.lintMarker(markerUse{
							text, b.position(comment.Pos()), pkg.indexed().owners[group], pkg.targetsOf(file, group),
						})
					}
				}
			}
		}
	}
}

// isOurs reports whether a marker is meant for a CRD generator alone, even with its first word misspelt.
func isOurs(text string) bool {
	tool, _, found := strings.Cut(strings.TrimPrefix(text, "+"), ":")
	return found && (tool == "kubebuilder" || diag.Nearest(tool, []string{"kubebuilder", "crdpatch"}, 1) != nil)
}

func isForOtherGenerator(text string) bool {
	return slices.ContainsFunc(otherGenerators, func(name string) bool {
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

// fittingTargets returns what a marker can describe. It is nil for an unknown one.
func fittingTargets(text string) []markers.TargetType {
	name, _, _ := strings.Cut(text, "=")
	if _, isPatch := patchOperations()[strings.TrimPrefix(name, patchPrefix)]; isPatch {
		return []markers.TargetType{markers.DescribesField, markers.DescribesType}
	}
	var fitting []markers.TargetType
	for _, target := range []markers.TargetType{
		markers.DescribesField, markers.DescribesType, markers.DescribesPackage,
	} {
		if registry().Lookup(text, target) != nil || text == "+enum" && target == markers.DescribesType {
			fitting = append(fitting, target)
		}
	}
	return fitting
}

func (b *builder) lintMarker(use markerUse) {
	isInSchema := use.owner != nil && use.owner.shape != nil
	if isForOtherGenerator(use.text) || !isOurs(use.text) && !isInSchema {
		return
	}
	fitting := fittingTargets(use.text)
	if slices.ContainsFunc(fitting, func(target markers.TargetType) bool {
		return slices.Contains(use.targets, target)
	}) {
		return
	}

	name, _, _ := strings.Cut(use.text, "=")
	var f diag.Finding
	if fitting != nil {
		f = misplaced(use, name, fitting)
	} else {
		working := b.suggest(use)
		if working == "" && !isOurs(use.text) {
			return // Another tool's.
		}
		f = diag.Errorf(use.at, "marker-unknown", "unknown marker %s%s", name, use.place()).
			WithHint("correct it, or delete it")
		f.Subject = f.Message
		if working != "" {
			f.Message += ": did you mean " + working + "?"
			f.Hint = ""
		}
	}
	// Other generators read markers without a prefix too.
	if !isOurs(use.text) {
		f.Severity = diag.Warning
	}
	b.report(f)
}

func (s markerUse) place() string {
	if s.owner == nil {
		return ""
	}
	return " on " + s.owner.label
}

func misplaced(use markerUse, name string, fitting []markers.TargetType) diag.Finding {
	place := "above no type or field"
	if use.owner != nil {
		place = "on " + use.owner.label + ", " + targetNames[use.owner.target()]
	}
	var names []string
	for _, target := range fitting {
		names = append(names, targetNames[target])
	}
	return diag.Errorf(use.at, "marker-misplaced", "%s is %s, where it does nothing", name, place).
		WithHint("move it into the comment of " + strings.Join(names, " or ") + ", or delete it")
}
