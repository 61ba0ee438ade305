package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// eachVersion calls visit for each version that a kind has both in Go and as it is shipped.
func (a *adoption) eachVersion(crds []*schema.CRD, visit func(crd *schema.CRD, version int, shipped *schema.Node)) {
	for _, crd := range crds {
		shipped := a.shipped[crd.Meta.Name]
		for i, version := range crd.Spec.Versions {
			if j := shipped.Version(version.Name); j >= 0 {
				visit(crd, i, shipped.Roots[j])
			}
		}
	}
}

// chooseSchemaSettings finds the options that controller-gen was run with.
func (a *adoption) chooseSchemaSettings(crds []*schema.CRD) {
	// texts holds each of our descriptions as it is shipped.
	texts := map[string]string{}
	var compare func(ours, shipped *schema.Node)
	compare = func(ours, shipped *schema.Node) {
		if shipped.Description != "" {
			texts[ours.Description] = shipped.Description
			a.cfg.ItemDescriptions = a.cfg.ItemDescriptions || shipped.Elem != nil && shipped.Elem.Description != ""
		}
		isIgnored := ours.Origin.Marks["enum"].Advisory && ours.Enum != nil && flattened(shipped.Props).Enum == nil
		a.cfg.IgnoreEnumMarkers = a.cfg.IgnoreEnumMarkers || isIgnored
		for step, child := range shipped.Children() {
			if ours.Child(step) != nil {
				compare(ours.Child(step), child)
			}
		}
	}
	a.eachVersion(crds, func(crd *schema.CRD, version int, shipped *schema.Node) {
		compare(crd.Roots[version], shipped)
	})
	a.cfg.MaxDescriptionLength = lengthLimit(texts)
}

// lengthLimit returns the limit under which the most descriptions come out as shipped, or nil if none does better.
func lengthLimit(texts map[string]string) *int {
	longest := 0
	for _, shipped := range texts {
		longest = max(longest, utf8.RuneCountInString(shipped))
	}
	matches := func(limit int) int {
		count := 0
		for ours, shipped := range texts {
			if schema.Truncate(ours, limit) == shipped {
				count++
			}
		}
		return count
	}
	var best *int
	most := matches(math.MaxInt)
	// The cut is at a word or a sentence, so the limit may be well above the longest. Of equals, a round one wins.
	for limit := max(longest-len("..."), 1); longest > 0 && limit <= longest+100; limit++ {
		if count := matches(limit); count > most || count == most && best != nil && *best%10 != 0 && limit%10 == 0 {
			best = new(limit)
			most = count
		}
	}
	return best
}

// waiveDeadMarkers lets generate go on where controller-gen did.
func (a *adoption) waiveDeadMarkers(findings diag.List) {
	before := len(a.cfg.Waivers)
	for _, f := range findings.Sorted() {
		w := waiver.Waiver{
			Rule: f.Code, Match: cmp.Or(f.Subject, f.Message), Reason: "Keeps a marker that controller-gen ignores.",
		}
		if f.Code == "group-missing" {
			w.Reason = "Keeps a type that has never had a CRD."
		} else if !strings.HasPrefix(f.Code, "marker-") {
			continue
		}
		if f.Severity == diag.Error && !slices.Contains(a.cfg.Waivers, w) {
			a.cfg.Waivers = append(a.cfg.Waivers, w)
		}
	}
	if count := len(a.cfg.Waivers) - before; count > 0 {
		a.notes = append(a.notes,
			fmt.Sprintf("waived %s: delete a waiver to see how to mend it", diag.Plural(count, "faulty marker")))
	}
}

// waiveLostFields records how a kind's versions get their webhook or, if they get none, that they lose fields.
func (a *adoption) waiveLostFields(findings diag.List) {
	for _, f := range a.folders {
		if file := addsWebhook(f.dir); file != "" && a.cfg.Conversion == nil {
			a.cfg.Conversion = &config.Conversion{External: true}
			a.notes = append(a.notes, file+" adds a conversion webhook, so conversion is external")
			return
		}
	}
	lost := map[string]int{}
	for _, f := range findings {
		if f.Code == conversion.Code {
			lost[f.Kind]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(lost)) {
		a.cfg.Waivers = append(a.cfg.Waivers, waiver.Waiver{
			Rule: conversion.Code, Kind: kind, Reason: "Keeps the CRD as it is shipped, without a conversion webhook.",
		})
	}
	if len(lost) > 0 {
		a.notes = append(a.notes,
			fmt.Sprintf("waived %s: found no conversion webhook, and without one the versions of %s lose fields. "+
				"If the operator adds one, write conversion: {external: true} in place of the waiver",
				conversion.Code, diag.Some(slices.Sorted(maps.Keys(lost)))))
	}
}
