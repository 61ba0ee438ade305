package validate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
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

// batch is the documents of one version of one kind, and the objects that they replace.
type batch struct {
	crd       *schema.CRD
	version   int
	objects   []Object
	validator func() (*Validator, error)
}

type job struct {
	*batch
	document *yamldoc.Document
	old      Object
}

// Documents gives the server's verdict on each document that is of one of the CRDs' kinds: as an update if old holds an
// object with its kind, namespace and name, and else as a create.
func Documents(ctx context.Context, crds []*schema.CRD, documents, old []*yamldoc.Document) (Tally, diag.List, error) {
	var tally Tally
	var findings diag.List
	kinds, batches := newKindIndex(crds), map[[2]any]*batch{}
	stored := map[identity]Object{}
	for _, d := range old {
		if crd := kinds.crdOf(d); crd != nil && d.Text("metadata", "name") != "" {
			stored[identify(crd, d)] = d.Value.(Object)
		}
	}

	var jobs []job
	var compiled compiledRules
	for _, d := range documents {
		crd, version, mistake := kinds.resolve(d)
		if mistake != nil {
			findings = append(findings, *mistake)
			tally.Checked++
			tally.Invalid++
			continue
		} else if crd == nil {
			tally.Skipped++
			continue
		}
		b := batches[[2]any{crd, version}]
		if b == nil {
			b = &batch{crd: crd, version: version}
			b.validator = sync.OnceValues(func() (*Validator, error) {
				return NewValidator(crd, version, Options{Only: b.objects, compiled: &compiled})
			})
			batches[[2]any{crd, version}] = b
		}
		j := job{b, d, maps.Clone(stored[identify(crd, d)])}
		b.objects = append(b.objects, d.Value.(Object))
		if j.old != nil {
			// As the server converts without a webhook.
			j.old["apiVersion"], b.objects = d.Text("apiVersion"), append(b.objects, j.old)
			tally.Updates++
		}
		jobs = append(jobs, j)
	}

	toBuild, verdicts := slices.Collect(maps.Values(batches)), make([]diag.List, len(jobs))
	err := parallel.Each(ctx, "checking resources", len(toBuild)+len(jobs), func(i int) error {
		if i < len(toBuild) {
			_, _ = toBuild[i].validator() // All are built side by side. The check reports a failure.
		} else {
			verdicts[i-len(toBuild)] = jobs[i-len(toBuild)].check(ctx)
		}
		return nil
	})
	for _, verdict := range verdicts {
		if tally.Checked++; verdict.HasErrors() {
			tally.Invalid++
		}
	}
	return tally, append(findings, slices.Concat(verdicts...)...), err
}

func (j job) check(ctx context.Context) diag.List {
	validator, err := j.validator()
	if err != nil {
		return diag.List{diag.Errorf(j.crd.Position(), "crd-invalid", "%v", err)}
	}
	var verdict Verdict
	if object := j.document.Value.(Object); j.old == nil {
		verdict = validator.Create(ctx, object)
	} else {
		verdict = validator.Update(ctx, object, j.old)
	}
	return append(describe(verdict, j.document, j.crd.Roots[j.version]), deprecations(j.document, j.crd, j.version)...)
}

type identity struct {
	crd             *schema.CRD
	namespace, name string
}

func identify(crd *schema.CRD, d *yamldoc.Document) identity {
	id := identity{crd: crd, name: d.Text("metadata", "name")}
	if crd.Spec.Scope != "Cluster" {
		id.namespace = cmp.Or(d.Text("metadata", "namespace"), "default")
	}
	return id
}
