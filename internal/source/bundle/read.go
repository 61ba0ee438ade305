package bundle

import (
	"context"
	"io"

	"github.com/crdpatch/crdpatch/internal/source/kustomization"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The codes of the findings of Read, beside those of yamldoc.
const (
	CodeNoCRDs       = "no-crds"
	CodeDuplicateCRD = "duplicate-crd"
	CodeAPIVersion   = "crd-api-version"
	CodeKustomize    = kustomization.Code
)

const (
	crdKind       = "CustomResourceDefinition"
	crdAPIVersion = "apiextensions.k8s.io/v1"
)

// ReadOptions are the settings of Read.
type ReadOptions struct {
	// Stdin is read when the bundle is "-".
	Stdin io.Reader
	// OnRead, if set, is told each local file that documents come from. It may be called concurrently.
	OnRead func(path string)
	// OnDocuments, if set, is given all documents of each bundle, CRDs or not. It may be called concurrently.
	OnDocuments func(ref string, documents []*yamldoc.Document)
	// Outlines reads files with [yamldoc.ReadOutlines].
	Outlines bool
}

func (opts ReadOptions) readFiles(ctx context.Context, paths ...string) ([]*yamldoc.Document, diag.List, error) {
	if opts.Outlines {
		return yamldoc.ReadOutlines(ctx, paths, opts.Stdin)
	}
	return yamldoc.ReadSchemas(ctx, paths, opts.Stdin)
}

// Read returns the CRDs of a bundle, in its order and without its other documents. ref is a file, a folder, "-", a
// kustomization's file or folder, or the URL of a remote one. A missing path is a [diag.UsageError].
//
// A CRD that kustomize had to build has ref as its file, and no lines. The schemas share parts, and must not be
// changed.
func Read(ctx context.Context, ref string, opts ReadOptions) ([]*yamldoc.Document, diag.List, error) {
	if opts.OnRead == nil {
		opts.OnRead = func(string) {}
	}
	documents, findings, err := readDocuments(ctx, ref, opts)
	if err != nil {
		return nil, nil, err
	}
	for _, d := range documents {
		opts.OnRead(d.File)
	}
	if opts.OnDocuments != nil {
		opts.OnDocuments(ref, documents)
	}
	crds, unusable := SelectCRDs(documents)
	findings = append(findings, unusable...)
	if len(crds) == 0 && !findings.HasErrors() {
		if ref == yamldoc.Stdin {
			ref = yamldoc.StdinName
		}
		findings = append(findings, diag.Errorf(diag.Position{File: ref}, CodeNoCRDs, "found no %s in %s", crdKind,
			diag.Plural(len(documents), "document")).
			WithHint("name a file, a folder or a kustomization that holds CRDs"))
	}
	return crds, findings, nil
}

func readDocuments(ctx context.Context, ref string, opts ReadOptions) ([]*yamldoc.Document, diag.List, error) {
	if kustomization.IsRemote(ref) {
		return buildKustomization(ctx, ref, ref, opts)
	}
	if files := kustomizationFiles(ref); len(files) > 0 {
		return readKustomization(ctx, files, opts)
	}
	return opts.readFiles(ctx, ref)
}

// IsCRD reports whether a document is a CustomResourceDefinition.
func IsCRD(d *yamldoc.Document) bool { return d.Text("kind") == crdKind }

// SelectCRDs returns the CRDs among documents. It reports, and leaves out, each repeat of a name and each CRD in an
// API version that servers no longer have.
func SelectCRDs(documents []*yamldoc.Document) ([]*yamldoc.Document, diag.List) {
	var crds []*yamldoc.Document
	var findings diag.List
	byName := map[string]*yamldoc.Document{}
	for _, d := range documents {
		name := d.Text("metadata", "name")
		switch {
		case !IsCRD(d):
		case d.Text("apiVersion") != crdAPIVersion:
			findings = append(findings, diag.Errorf(d.Position("apiVersion"), CodeAPIVersion,
				"%s has the apiVersion %q", name, d.Text("apiVersion")).
				WithHint("convert it to "+crdAPIVersion+", the only one since Kubernetes 1.22"))
		case name != "" && byName[name] != nil:
			findings = append(findings, diag.Errorf(d.Position("metadata", "name"), CodeDuplicateCRD,
				"%s is already defined at %s", name, byName[name].Position()).
				WithHint("remove one of them, or name a folder that holds only one bundle"))
		default:
			byName[name] = d
			crds = append(crds, d)
		}
	}
	return crds, findings
}
