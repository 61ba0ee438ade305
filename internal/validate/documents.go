package validate

import (
	"cmp"
	"context"
	"path"
	"strings"

	"github.com/crdpatch/crdpatch/internal/check/builtin"
	"github.com/crdpatch/crdpatch/internal/check/crdcheck"
	"github.com/crdpatch/crdpatch/internal/check/kinds"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// run gives the server's verdict on documents, a batch at a time. It keeps only those whose CRD may be yet to come.
type run struct {
	Request
	tally
	findings diag.List

	server   *builtin.Server
	checker  *crdcheck.Checker
	compiled resource.CompiledRules
	// named are the CRDs of the request, and found those among the documents.
	named, found definitions
	waiting      []input
	old          oldObjects
	// substitutes says that Flux fills in variables, so that the findings at one, in atVariables, do not count.
	substitutes bool
	atVariables diag.List
	// invalidIfLiteral counts the documents that have no other errors.
	invalidIfLiteral int
	resources        map[diag.Resource]bool
}

// input is a document, and the build that it is from, if any.
type input struct {
	*yamldoc.Document
	built *builtFrom
}

// job is the work on one document that can be done in parallel.
type job struct {
	input
	check func(context.Context) diag.List
}

func newRun(r Request, crds []*yamldoc.Document) (*run, error) {
	compiler, err := rules.NewCompiler(r.Config.Kubernetes)
	if err != nil {
		return nil, diag.Usagef("kubernetes: %v", err)
	}
	server, err := builtin.NewServer(r.Config.Kubernetes)
	started := &run{
		Request: r, server: server, checker: crdcheck.NewChecker(compiler),
		named: definitions{}, found: definitions{}, resources: map[diag.Resource]bool{},
	}
	for _, crd := range crds {
		started.named.add(newDefinition(crd))
	}
	return started, err
}

// add checks what it can of some documents.
func (r *run) add(ctx context.Context, inputs []input) error {
	r.named.prefetch(inputs)
	b := batch{run: r}
	for _, in := range inputs {
		r.substitutes = r.substitutes || in.Resource().Group == fluxGroup && in.At("spec", "postBuild") != nil
		switch crd := r.named.of(in.Document); {
		case crd != nil:
			b.addResource(in, crd)
		case isForTools(in.Document):
			r.Ignored++
		case bundle.IsCRD(in.Document) && in.Resource().Group == "apiextensions.k8s.io":
			b.addCRD(in)
		case builtin.Has(in.Document):
			b.addBuiltIn(in)
		case in.File == yamldoc.StdinName && r.found.of(in.Document) != nil:
			b.addResource(in, r.found.of(in.Document))
		default:
			r.waiting = append(r.waiting, in)
		}
	}
	return b.finish(ctx)
}

// finish checks the documents that waited for a CRD.
func (r *run) finish(ctx context.Context) error {
	known := append(r.named.kinds(), r.found.kinds()...)
	mistakes := map[[2]string]*kinds.Mistake{}
	b := batch{run: r}
	for _, in := range r.waiting {
		if crd := r.found.of(in.Document); crd != nil {
			b.addResource(in, crd)
			continue
		}
		key := [2]string{in.Text("apiVersion"), in.Text("kind")}
		if _, isKnown := mistakes[key]; !isKnown {
			mistakes[key] = kinds.Misnamed(key[0], key[1], known)
		}
		r.unknown(in, mistakes[key])
	}
	err := b.finish(ctx)
	if r.substitutes {
		r.Variables = len(r.atVariables)
	} else {
		r.findings = append(r.findings, r.atVariables...)
		r.Invalid += r.invalidIfLiteral
	}
	return err
}

// unknown takes a document that no CRD and no built-in kind has, and a mistake that may be nil.
func (r *run) unknown(in input, mistake *kinds.Mistake) {
	resource := in.Resource()
	isObject := resource.Kind != "" && in.Text("apiVersion") != ""
	var findings diag.List
	switch {
	case !isObject && in.At("metadata") == nil, builtin.LacksTypes(resource.Group):
		r.Ignored++
		return
	case mistake != nil:
		findings = diag.List{mistake.At(in.Document, "unknown-kind")}
	default:
		if f := r.server.Misnamed(in.Document); f != nil {
			findings = diag.List{*f}
		}
	}
	findings = r.about(in, findings)
	switch {
	case findings.HasErrors():
		r.Checked++
		r.Invalid++
	case !isObject:
		r.Ignored++
	default:
		r.skip(resource)
		if r.RequireCRDs {
			findings = append(findings, r.about(in, diag.List{
				diag.Errorf(in.Position("kind"), "not-checked", "no CRD defines %s in %s", resource.Kind,
					in.Text("apiVersion")).
					WithPath("kind").WithHint("name its CRD with --crds, or under crds in crdpatch.yaml"),
			})...)
		}
	}
	r.findings = append(r.findings, findings...)
}

// about names the object in each finding, puts it in the source of a build, and drops those that are waived.
func (r *run) about(in input, findings diag.List) diag.List {
	for i := range findings {
		f := &findings[i]
		if f.File != in.File {
			continue // It is about the CRD.
		}
		f.Resource = in.Resource()
		f.Namespace = in.Text("metadata", "namespace")
		f.Name = in.Text("metadata", "name")
		f.Subject = cmp.Or(f.Subject, f.Message)
		object := strings.TrimSpace(f.Kind + " " +
			path.Join(f.Namespace, cmp.Or(f.Name, in.Text("metadata", "generateName"))))
		if object != "" {
			f.Message = diag.Abridge(object, 200) + ": " + f.Message
		}
		if in.built != nil {
			f.Position = in.built.locate(in.Document, f.Path)
		}
		if f.Line == 0 {
			f.Subject = "" // Without a line, only the message tells two objects apart.
		}
	}
	return r.Waivers.Filter(findings)
}

// record adds the verdict on a document.
func (r *run) record(in input, findings diag.List) {
	r.Checked++
	r.resources[in.Resource()] = true
	var final, atVariables diag.List
	for _, f := range findings {
		switch text, _ := valueAt(in.Value, in.Steps(f.Path)).(string); {
		case isEncrypted(text):
		case strings.Contains(text, "${") && f.Code != "unknown-field":
			atVariables = append(atVariables, f)
		default:
			final = append(final, f)
		}
	}
	final = r.about(in, final)
	atVariables = r.about(in, atVariables)
	r.findings = append(r.findings, final...)
	r.atVariables = append(r.atVariables, atVariables...)
	if final.HasErrors() {
		r.Invalid++
	} else if atVariables.HasErrors() {
		r.invalidIfLiteral++
	}
}
