// Package jsonschema writes draft-07 JSON Schemas for editors and kubeconform: strict, recursive to any depth, and
// open only where the API is free-form.
package jsonschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/internal/render/catalog"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// AllFile is the name of the schema that covers every kind.
const AllFile = "all.json"

// Schemas are the schemas of an API. They are not safe for concurrent use.
type Schemas struct {
	comment func(*schema.CRD) string
	kinds   []*schema.CRD
	catalog *catalog.Catalog
	*encoder
}

// New prepares the schemas of the CRDs, which may have cycles. Each file starts with the comment for its CRD,
// or for nil if it covers all.
func New(crds []*schema.CRD, comment func(*schema.CRD) string) *Schemas {
	s := &Schemas{comment: comment, kinds: asWritten(crds), encoder: newEncoder()}
	s.catalog = catalog.New(schema.Roots(s.kinds), catalog.View{
		Definition: func(n *schema.Node) string { return n.Origin.Type.Name + s.constraints(n) },
		Use:        s.annotations,
	})
	return s
}

// Kind is a served version of a kind.
type Kind struct{ APIVersion, Kind string }

func kindOf(crd *schema.CRD) Kind {
	return Kind{crd.Spec.Group + "/" + crd.Spec.Versions[0].Name, crd.Kind()}
}

// File returns the name by which kubeconform finds the kind's schema.
func (k Kind) File() string {
	group, version, _ := strings.Cut(k.APIVersion, "/")
	return strings.ToLower(group + "/" + k.Kind + "_" + version + ".json")
}

// KindOf returns the kind that one of [Schemas.Files] describes.
func KindOf(file []byte) (Kind, error) {
	var document struct {
		Properties struct{ APIVersion, Kind struct{ Enum [1]string } }
	}
	err := json.Unmarshal(file, &document)
	return Kind{document.Properties.APIVersion.Enum[0], document.Properties.Kind.Enum[0]}, err
}

// Files returns a complete schema for each served version of each kind, by file name.
func (s *Schemas) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, crd := range s.kinds {
		w := s.newWriter(s.comment(crd), crd)
		root := crd.Roots[0]
		w.definition(w.types.Of(root), "  ")
		// The root is a definition too only if something below refers to it.
		w.definitions(func(t *catalog.Type) bool { return t.Node != root || w.isRecursive(root) })
		files[kindOf(crd).File()] = w.out
	}
	return files
}

// All returns the schema that picks among the kinds by apiVersion and kind, and lets any other document pass. For
// others, it refers to their files beside it.
func (s *Schemas) All(others []Kind) []byte {
	w := s.newWriter(s.comment(nil), s.kinds...)
	refs := map[Kind]string{}
	for _, kind := range others {
		refs[kind] = kind.File()
	}
	for _, crd := range s.kinds {
		refs[kindOf(crd)] = w.refTo(crd.Roots[0])
	}
	var apiVersions, kinds, branches []string
	for _, k := range slices.SortedFunc(maps.Keys(refs), func(a, b Kind) int {
		return cmp.Compare(a.File(), b.File())
	}) {
		apiVersions = append(apiVersions, k.APIVersion)
		kinds = append(kinds, k.Kind)
		// With oneOf, an editor would flag other kinds and empty documents.
		branches = append(branches, fmt.Sprintf(`{"if": {"type": "object", "required": ["apiVersion", "kind"], `+
			`"properties": {"apiVersion": {"const": %s}, "kind": {"const": %s}}}, "then": {"$ref": %s}}`,
			encode(k.APIVersion), encode(k.Kind), encode(refs[k])))
	}
	offer := func(values []string) string {
		slices.Sort(values)
		return `{"anyOf": [{"enum": ` + encode(append([]string{}, slices.Compact(values)...)) +
			`}, {"type": "string"}]}`
	}
	w.write(`  "properties": {`, "\n", `    "apiVersion": `, offer(apiVersions), ",\n", `    "kind": `, offer(kinds),
		"\n  },\n",
		`  "allOf": [`, "\n    ", strings.Join(branches, ",\n    "), "\n  ]")
	w.definitions(func(*catalog.Type) bool { return true })
	return w.out
}
