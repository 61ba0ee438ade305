package validate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/check/builtin"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/gitrev"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// oldObjects are those that documents replace, by kind and name.
type oldObjects map[identity][]*yamldoc.Document

type identity struct{ group, kind, name string }

func identify(d *yamldoc.Document) identity {
	resource := d.Resource()
	return identity{resource.Group, resource.Kind, d.Text("metadata", "name")}
}

// readOld reads files, folders and revisions as the checked ones are read.
func (r Request) readOld(ctx context.Context) (oldObjects, diag.List, error) {
	old := oldObjects{}
	var findings diag.List
	for _, ref := range r.Old {
		copied, err := gitrev.Open(ctx, ref)
		if err != nil {
			return nil, nil, err
		}
		reader := treeReader{Request: r, use: func(inputs []input) error {
			for _, in := range inputs {
				if id := identify(in.Document); id.name != "" && !builtin.Has(in.Document) &&
					!bundle.IsCRD(in.Document) {
					old[id] = append(old[id], withoutSOPS(in.Document))
				}
			}
			return nil
		}}
		if copied == nil {
			err = reader.read(ctx, []string{ref})
			findings = append(findings, reader.findings...)
		} else {
			// What was broken at the revision was never applied, and is not this change's to mend.
			reader.within = copied.Top()
			err = errors.Join(reader.read(ctx, []string{copied.Path}), copied.Close())
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return old, findings, nil
}

// replacedBy returns the object that a document updates, in the document's version, or nil. Of the namesakes in several
// overlays, it is the one whose file has the most alike path.
func (old oldObjects) replacedBy(d *yamldoc.Document, crd *schema.Unrolled) resource.Object {
	namespace := func(d *yamldoc.Document) string { return cmp.Or(d.Text("metadata", "namespace"), "default") }
	candidates := slices.DeleteFunc(slices.Clone(old[identify(d)]), func(other *yamldoc.Document) bool {
		return crd.Spec.Scope != "Cluster" && namespace(other) != namespace(d)
	})
	if len(candidates) == 0 {
		return nil
	}
	backwards := func(d *yamldoc.Document) []string {
		steps := strings.Split(filepath.ToSlash(d.File), "/")
		slices.Reverse(steps)
		return steps
	}
	nearest := slices.MaxFunc(candidates, func(a, b *yamldoc.Document) int {
		return sharedStart(backwards(a), backwards(d)) - sharedStart(backwards(b), backwards(d))
	})
	object := maps.Clone(nearest.Value.(resource.Object))
	object["apiVersion"] = d.Text("apiVersion") // As the server converts without a webhook.
	return object
}
