package validate

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/check/kinds"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// definition is a CRD that documents are checked against.
type definition struct {
	kinds.Kind
	file string
	// decode is called only once a document needs it. The CRD is nil if the findings say why.
	decode   func() (*schema.Unrolled, diag.List)
	versions map[string]*served
}

func newDefinition(outline *yamldoc.Document) *definition {
	return &definition{Kind: kinds.Of(outline), file: outline.File,
		decode: sync.OnceValues(func() (*schema.Unrolled, diag.List) {
			whole, findings := outline.Whole()
			if whole == nil {
				return nil, findings
			}
			crd, problems := schema.Decode(whole.Value, whole.Position)
			return crd, append(findings, problems...)
		})}
}

// definitions holds CRDs by their kind. A repository may have several of one, as for each of its clusters.
type definitions map[runtimeschema.GroupKind][]*definition

func (all definitions) add(d *definition) {
	key := runtimeschema.GroupKind{Group: d.Group, Kind: d.Name}
	all[key] = append(all[key], d)
}

// of returns the CRD of a document's kind whose file is nearest to it, or nil.
func (all definitions) of(d *yamldoc.Document) *definition {
	resource := d.Resource()
	candidates := all[runtimeschema.GroupKind{Group: resource.Group, Kind: resource.Kind}]
	switch len(candidates) {
	case 0:
		return nil
	case 1:
		return candidates[0]
	}
	shared := func(candidate *definition) int {
		ours, theirs := strings.Split(d.File, string(filepath.Separator)),
			strings.Split(candidate.file, string(filepath.Separator))
		return sharedStart(ours, theirs)
	}
	return slices.MaxFunc(candidates, func(a, b *definition) int { return shared(a) - shared(b) })
}

// prefetch starts to decode, side by side, the CRDs that some documents are the first to need.
func (all definitions) prefetch(inputs []input) {
	started := map[*definition]bool{}
	for _, in := range inputs {
		if crd := all.of(in.Document); crd != nil && crd.versions == nil && !started[crd] {
			started[crd] = true
			go func() { _, _ = crd.decode() }() // Whoever needs it waits for the result.
		}
	}
}

func sharedStart(a, b []string) int {
	count := 0
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

func (all definitions) kinds() []kinds.Kind {
	var list []kinds.Kind
	for _, candidates := range all {
		list = append(list, candidates[0].Kind)
	}
	slices.SortFunc(list, func(a, b kinds.Kind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Name, b.Name))
	})
	return list
}

// served is one version of one kind, with a validator for as much of it as the documents have used so far.
type served struct {
	crd        *schema.Unrolled
	version    int
	isExternal bool
	used       resource.Usage
	validator  func() (*resource.Validator, error)
}

// check takes a nil old for a create.
func (s *served) check(ctx context.Context, d *yamldoc.Document, old resource.Object) diag.List {
	validator, err := s.validator()
	if err != nil {
		return diag.List{diag.Errorf(s.crd.Position(), "crd-invalid", "%v", err)}
	}
	var verdict resource.Verdict
	if object := d.Value.(resource.Object); old == nil {
		verdict = validator.Create(ctx, object)
	} else {
		verdict = validator.Update(ctx, object, old)
	}
	findings := servererr.Findings(verdict.Causes(), d, s.crd.Roots[s.version])
	if !s.isExternal {
		findings = append(findings, conversion.NotStored(&s.crd.CRD, s.version, d)...)
	}
	return append(findings, deprecations(d, s.crd, s.version)...)
}
