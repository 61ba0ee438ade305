package compat

import (
	"runtime"
	"slices"
	"sync"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

// Bundle is one side of a comparison.
type Bundle struct {
	CRDs    []*schema.CRD
	foreign map[*schema.CRD]foreignKeys
}

// Decode returns the bundle of some CRD documents, which it may change. A key that the CRD API does not have, as far as
// this build knows it, is not an error here: it is set aside, and a change to it needs review.
func Decode(documents []*yamldoc.Document) (*Bundle, diag.List) {
	crds, foreign, findings := make([]*schema.CRD, len(documents)), make([]foreignKeys, len(documents)), make([]diag.List, len(documents))
	var group sync.WaitGroup
	running := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, document := range documents {
		running <- struct{}{}
		group.Go(func() {
			if crds[i], findings[i] = schema.Decode(document.Value, document.Position); crds[i] == nil {
				foreign[i] = takeForeignKeys(document)
				crds[i], findings[i] = schema.Decode(document.Value, document.Position)
			}
			<-running
		})
	}
	group.Wait()
	b := &Bundle{foreign: map[*schema.CRD]foreignKeys{}}
	for i, crd := range crds {
		if crd != nil {
			b.CRDs, b.foreign[crd] = append(b.CRDs, crd), foreign[i]
		}
	}
	return b, slices.Concat(findings...)
}
