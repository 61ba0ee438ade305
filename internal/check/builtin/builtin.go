// Package builtin checks objects of Kubernetes' own kinds against their Go types. No message holds a value.
package builtin

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/crdpatch/crdpatch/internal/check/kinds"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Server has the built-in kinds of one release. It is safe for concurrent use.
type Server struct {
	minor int
	// isChosen is false for the default release, which a cluster may well be newer than.
	isChosen bool
	// kinds has each with the versions that the release serves.
	kinds func() []kinds.Kind
}

// NewServer takes a release such as 1.34, or "" for the default.
func NewServer(release string) (*Server, error) {
	parsed, err := version.ParseGeneric(cmp.Or(release, rules.DefaultKubernetes))
	if err != nil {
		return nil, err
	}
	s := &Server{minor: int(parsed.Minor()), isChosen: release != ""}
	s.kinds = sync.OnceValue(s.listKinds)
	return s, nil
}

// withoutTypes are the built-in groups whose Go types are not at hand.
var withoutTypes = []string{"apiregistration.k8s.io", "apiextensions.k8s.io"}

// LacksTypes reports whether a group is built in, and cannot be checked.
func LacksTypes(group string) bool { return slices.Contains(withoutTypes, group) }

func kindOf(d *yamldoc.Document) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(d.Text("apiVersion"), d.Text("kind"))
}

func typeOf(kind schema.GroupVersionKind) reflect.Type { return scheme.Scheme.AllKnownTypes()[kind] }

// Has reports whether a document is of a built-in kind and version, served or not.
func Has(d *yamldoc.Document) bool { return isObject(typeOf(kindOf(d))) }

func isObject(t reflect.Type) bool {
	return t != nil && reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ GetName() string }]())
}

func (s *Server) listKinds() []kinds.Kind {
	served := map[schema.GroupKind][]string{}
	for kind, t := range scheme.Scheme.AllKnownTypes() {
		if !isObject(t) {
			continue
		}
		versions := served[kind.GroupKind()]
		if s.whyNotServed(t) == "" {
			versions = append(versions, kind.Version)
		}
		served[kind.GroupKind()] = versions
	}
	var all []kinds.Kind
	for kind, versions := range served {
		slices.Sort(versions)
		all = append(all, kinds.Kind{Group: kind.Group, Name: kind.Kind, Served: versions[:min(len(versions), 2)]})
	}
	slices.SortFunc(all, func(a, b kinds.Kind) int {
		return cmp.Or(len(b.Served)-len(a.Served), strings.Compare(a.Group, b.Group), strings.Compare(a.Name, b.Name))
	})
	return all
}

func (s *Server) whyNotServed(t reflect.Type) string {
	object := reflect.New(t).Interface()
	if api, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
		if _, removed := api.APILifecycleRemoved(); removed > 0 && removed <= s.minor {
			return fmt.Sprintf("Kubernetes 1.%d removed it", removed)
		}
	}
	if api, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		if _, introduced := api.APILifecycleIntroduced(); introduced > s.minor && s.isChosen {
			return fmt.Sprintf("it came with Kubernetes 1.%d", introduced)
		}
	}
	return ""
}

// notServed names a served kind of the same name, in the same group if it can.
func (s *Server) notServed(d *yamldoc.Document, why string) diag.Finding {
	kind := kindOf(d)
	f := diag.Errorf(d.Position("apiVersion"), "version-not-served", "Kubernetes 1.%d does not serve %s in %s%s",
		s.minor, kind.Kind, kind.GroupVersion(), why).WithPath("apiVersion").
		WithHint("if your clusters run another release, set kubernetes in crdpatch.yaml")
	for _, k := range s.kinds() {
		if k.Name == kind.Kind && len(k.Served) > 0 && (k.Group == kind.Group || !strings.HasPrefix(f.Hint, "use")) {
			f.Hint = "use " + k.APIVersions()
		}
	}
	return f
}

// Misnamed takes a document that neither [Has] nor a CRD knows. It returns nil if that is plainly another project's.
func (s *Server) Misnamed(d *yamldoc.Document) *diag.Finding {
	kind := kindOf(d)
	var siblings []string
	for _, k := range s.kinds() {
		if k.Group == kind.Group && d.Text("apiVersion") != "" {
			siblings = append(siblings, k.Name)
		}
	}
	isCore := kind.Group == "" && kind.Version == "v1"
	if slices.Contains(siblings, kind.Kind) {
		return new(s.notServed(d, ""))
	}
	if mistake := kinds.Misnamed(d.Text("apiVersion"), kind.Kind, s.kinds()); mistake != nil &&
		mistake.Severity == diag.Error {
		return new(mistake.At(d, "unknown-kind"))
	}
	if siblings == nil || kind.Group == "" && !isCore {
		return nil
	}
	return new(diag.Errorf(d.Position("kind"), "unknown-kind", "Kubernetes has no kind %q in %s", kind.Kind,
		kind.GroupVersion()).
		WithPath("kind").WithHint(diag.DidYouMean(kind.Kind, siblings)))
}

// Check takes a document that [Has] a type.
func (s *Server) Check(d *yamldoc.Document) diag.List {
	t := typeOf(kindOf(d))
	if why := s.whyNotServed(t); why != "" {
		return diag.List{s.notServed(d, ": "+why)}
	}
	w := walk{document: d}
	w.value(d.Value, t, make([]any, 0, 16))
	if d.At("metadata", "name") == nil && d.At("metadata", "generateName") == nil {
		w.findings = append(w.findings,
			diag.Errorf(d.Position("metadata"), "missing-field", "metadata.name: name or generateName is required").
				WithPath("metadata.name"))
	}
	return w.findings
}

var typeConverter = sync.OnceValue(func() managedfields.TypeConverter {
	return applyconfigurations.NewTypeConverter(scheme.Scheme)
})

// CheckApply returns what only server-side apply refuses, of a document that [Server.Check] passes.
func CheckApply(d *yamldoc.Document) diag.List {
	object := &unstructured.Unstructured{Object: d.Value.(map[string]any)}
	var findings diag.List
	for _, cause := range resource.ApplyRefusals(typeConverter(), object) {
		findings = append(findings, servererr.Refusal(cause, d))
	}
	return findings
}
