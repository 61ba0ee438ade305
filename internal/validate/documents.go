package validate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Tally counts the documents of a run.
type Tally struct {
	// Checked counts the resources that were checked, of which Updates replaced an old object and Invalid had errors.
	Checked int `json:"checked"`
	Updates int `json:"updates"`
	Invalid int `json:"invalid"`
	// Skipped counts the documents of other kinds.
	Skipped int `json:"skipped"`
}

// Run gives the server's verdict on documents, a batch at a time, and keeps none of them.
type Run struct {
	Tally
	// Waivers, if set, accept findings, which then make no resource invalid.
	Waivers    *waiver.Set
	Conversion *config.Conversion

	kinds    kindIndex
	stored   map[identity]resource.Object
	served   map[servedKey]*served
	compiled resource.CompiledRules
}

type servedKey struct {
	crd     *schema.Unrolled
	version int
}

// served is one version of one kind, with a validator for as much of it as the documents have used so far.
type served struct {
	servedKey
	isExternal bool
	used       resource.Usage
	validator  func() (*resource.Validator, error)
}

type job struct {
	*served
	document *yamldoc.Document
	old      resource.Object
}

// NewRun returns a Run that checks a document as an update if old holds an object with its kind, namespace and name,
// and else as a create.
func NewRun(crds []*schema.Unrolled, old []*yamldoc.Document) *Run {
	r := &Run{kinds: newKindIndex(crds), stored: map[identity]resource.Object{}, served: map[servedKey]*served{}}
	for _, d := range old {
		if crd := r.kinds.crdOf(d); crd != nil && d.Text("metadata", "name") != "" {
			r.stored[identify(crd, d)] = d.Value.(resource.Object)
		}
	}
	return r
}

// Check checks each document that is of one of the CRDs' kinds. It works in parallel, and is not for concurrent use.
func (r *Run) Check(ctx context.Context, documents []*yamldoc.Document) (diag.List, error) {
	var findings diag.List
	var jobs []job
	outgrown := map[*served]bool{}
	for _, d := range documents {
		crd, version, mistake := r.kinds.resolve(d)
		if mistake != nil {
			findings = append(findings, r.count(d, diag.List{*mistake})...)
			continue
		} else if crd == nil {
			r.Skipped++
			continue
		}
		key := servedKey{crd, version}
		if r.served[key] == nil {
			r.served[key] = &served{servedKey: key, isExternal: r.Conversion.IsExternal(&crd.CRD)}
		}
		j := job{r.served[key], d, maps.Clone(r.stored[identify(crd, d)])}
		if j.used.Add(crd.Roots[version], d.Value) {
			outgrown[j.served] = true
		}
		if j.old != nil {
			j.old["apiVersion"] = d.Text("apiVersion") // As the server converts without a webhook.
			if j.used.Add(crd.Roots[version], j.old) {
				outgrown[j.served] = true
			}
			r.Updates++
		}
		jobs = append(jobs, j)
	}

	toBuild := slices.Collect(maps.Keys(outgrown))
	verdicts := make([]diag.List, len(jobs))
	for _, s := range toBuild {
		s.validator = sync.OnceValues(func() (*resource.Validator, error) {
			return resource.NewValidator(s.crd, s.version, resource.Options{Used: &s.used, Compiled: &r.compiled})
		})
	}
	err := parallel.Each(ctx, "checking resources", len(toBuild)+len(jobs), func(i int) error {
		if i < len(toBuild) {
			_, _ = toBuild[i].validator() // All are built side by side. The check reports a failure.
		} else {
			verdicts[i-len(toBuild)] = jobs[i-len(toBuild)].check(ctx)
		}
		return nil
	})
	for i, verdict := range verdicts {
		findings = append(findings, r.count(jobs[i].document, verdict)...)
	}
	return findings, err
}

// count adds a document to the tally, and returns those of its findings that are not waived.
func (r *Run) count(d *yamldoc.Document, findings diag.List) diag.List {
	for i := range findings {
		findings[i].Resource = d.Resource()
	}
	findings = r.Waivers.Filter(findings)
	r.Checked++
	if findings.HasErrors() {
		r.Invalid++
	}
	return findings
}

// Resources returns the kinds and versions that have been checked.
func (r *Run) Resources() []diag.Resource {
	resources := []diag.Resource{}
	for key := range r.served {
		resources = append(resources, key.crd.Resource(key.version))
	}
	return resources
}

func (j job) check(ctx context.Context) diag.List {
	validator, err := j.validator()
	if err != nil {
		return diag.List{diag.Errorf(j.crd.Position(), "crd-invalid", "%v", err)}
	}
	var verdict resource.Verdict
	if object := j.document.Value.(resource.Object); j.old == nil {
		verdict = validator.Create(ctx, object)
	} else {
		verdict = validator.Update(ctx, object, j.old)
	}
	findings := servererr.Findings(verdict.Causes(), j.document, j.crd.Roots[j.version])
	if !j.isExternal {
		findings = append(findings, conversion.NotStored(&j.crd.CRD, j.version, j.document)...)
	}
	return append(findings, deprecations(j.document, j.crd, j.version)...)
}

type identity struct {
	crd             *schema.Unrolled
	namespace, name string
}

func identify(crd *schema.Unrolled, d *yamldoc.Document) identity {
	id := identity{crd: crd, name: d.Text("metadata", "name")}
	if crd.Spec.Scope != "Cluster" {
		id.namespace = cmp.Or(d.Text("metadata", "namespace"), "default")
	}
	return id
}
