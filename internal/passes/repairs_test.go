package passes_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/passes"
	"github.com/crdpatch/crdpatch/internal/schematest"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestRepairsWithoutGoTypes(t *testing.T) {
	crds := schema.Graphs(schematest.Widget(schematest.Node(t, `
type: object
properties:
  next: {description: Left empty at a recursion.}
  children: {type: array}
  metadata: {type: object}
  own: {type: object, properties: {metadata: {type: object, properties: {labels: {type: string}}}}}
`)))
	for _, repair := range []passes.Pass{passes.FreeForm, passes.NestedMetadata} {
		crds = repair.Run(crds, func(f diag.Finding) { t.Error(f) })
	}
	spec := crds[0].Roots[0].Child("spec")
	if !spec.Child("next").KeepsUnknown() || !spec.Child("children").Elem.KeepsUnknown() {
		t.Error("an empty node is not open")
	}
	if got := spec.Child("own").Child("metadata").FieldNames(); len(got) != 1 {
		t.Errorf("metadata of the author's own gained fields: %v", got)
	}
	var want []string
	for field := range reflect.TypeFor[metav1.ObjectMeta]().Fields() {
		want = append(want, strings.Split(field.Tag.Get("json"), ",")[0])
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, spec.Child("metadata").FieldNames()); diff != "" {
		t.Errorf("nested metadata (-ObjectMeta +schema):\n%s", diff)
	}
}
