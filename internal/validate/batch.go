package validate

import (
	"context"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/internal/check/builtin"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// batch is the documents that are checked side by side.
type batch struct {
	*run
	jobs []job
	// outgrown are the versions whose validators lack a field that a document has.
	outgrown []*served
}

func (b *batch) addJob(in input, check func(context.Context) diag.List) {
	b.jobs = append(b.jobs, job{in, func(ctx context.Context) diag.List {
		return append(check(ctx), checkSize(in.Document, b.Apply)...)
	}})
}

func (b *batch) addResource(in input, definition *definition) {
	in.Document = withoutSOPS(in.Document)
	version := in.Resource().Version
	if !slices.Contains(definition.Served, version) {
		b.record(in,
			diag.List{diag.Errorf(in.Position("apiVersion"), "version-not-served", "%s is not served in %s: use %s",
				definition.Name, in.Text("apiVersion"), definition.APIVersions()).WithPath("apiVersion")})
		return
	}
	crd, problems := definition.decode()
	if definition.versions == nil && b.named.of(in.Document) != nil {
		b.findings = append(b.findings, problems...)
	}
	if definition.versions == nil {
		definition.versions = map[string]*served{}
	}
	if crd == nil {
		b.skip(in.Resource())
		return
	}
	if definition.versions[version] == nil {
		definition.versions[version] = &served{
			crd: crd, version: crd.Version(version), isExternal: b.Config.Conversion.IsExternal(&crd.CRD),
		}
	}
	s := definition.versions[version]
	grew := s.used.Add(crd.Roots[s.version], in.Value)
	old := b.old.replacedBy(in.Document, crd)
	if old != nil {
		grew = s.used.Add(crd.Roots[s.version], old) || grew
		b.Updates++
	}
	if grew && !slices.Contains(b.outgrown, s) {
		b.outgrown = append(b.outgrown, s)
	}
	b.addJob(in, func(ctx context.Context) diag.List { return s.check(ctx, in.Document, old) })
}

func (b *batch) addBuiltIn(in input) {
	in.Document = withoutSOPS(in.Document)
	b.addJob(in, func(context.Context) diag.List {
		findings := b.server.Check(in.Document)
		if b.Apply == ServerSide && len(findings) == 0 {
			return builtin.CheckApply(in.Document)
		}
		return findings
	})
}

// addCRD checks a CRD among the documents, and lets the others use it.
func (b *batch) addCRD(in input) {
	if _, unusable := bundle.SelectCRDs([]*yamldoc.Document{in.Document}); len(unusable) > 0 {
		b.record(in, unusable)
		return
	}
	located := *in.Document
	if source := in.built.source(in.Document); source != nil {
		// Its findings have no field path by which to find the line later.
		located = *source
		located.Value = in.Value
	}
	definition := newDefinition(&located)
	b.found.add(definition)
	b.addJob(in, func(ctx context.Context) diag.List {
		crd, findings := definition.decode()
		if crd == nil {
			return slices.Clone(findings)
		}
		return b.checker.CRD(ctx, crd)
	})
}

func (b *batch) finish(ctx context.Context) error {
	for _, s := range b.outgrown {
		opts := resource.Options{Used: &s.used, Compiled: &b.compiled, ServerSide: b.Apply == ServerSide}
		s.validator = sync.OnceValues(func() (*resource.Validator, error) {
			return resource.NewValidator(s.crd, s.version, opts)
		})
	}
	verdicts := make([]diag.List, len(b.jobs))
	err := parallel.Each(ctx, "checking resources", len(b.outgrown)+len(b.jobs), func(i int) error {
		if i < len(b.outgrown) {
			_, _ = b.outgrown[i].validator() // All are built side by side. The check reports a failure.
			return nil
		}
		i -= len(b.outgrown)
		verdicts[i] = b.jobs[i].check(ctx)
		return nil
	})
	for i, verdict := range verdicts {
		b.record(b.jobs[i].input, verdict)
	}
	return err
}
