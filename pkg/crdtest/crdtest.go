// Package crdtest lets API authors test that their CRDs keep whatever their Go types write.
package crdtest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Options adjust [RoundTrip] and [Conversions]. The zero value is fine.
type Options struct {
	// Seed is that of the first object of each kind. Each further object has the next.
	Seed int64
	// Objects is the number of objects for each version of each kind. The default is 20.
	Objects int
	// Fillers make the values of types that only some field values are valid for, such as those with their own JSON.
	// Each is a func(*T, randfill.Continue).
	Fillers []any
	// MayLose lists the fields, such as spec.ports[*].legacy, that a conversion drops on purpose.
	MayLose []string
}

// RoundTrip fills the Go type of each served version in the bundle with random values, and fails t if the CRD would
// prune a field that the type writes, or wants another JSON type for it. Constraints on values, which random ones
// break, are not checked. A CRD of a group that scheme does not know is passed over.
func RoundTrip(t testing.TB, scheme *runtime.Scheme, bundlePath string, opts Options) {
	t.Helper()
	if err := Check(t.Context(), scheme, bundlePath, opts); err != nil {
		t.Error(err)
	}
}

// Check is [RoundTrip] outside a test. The error has a line for each field, with the first seed that showed it.
func Check(ctx context.Context, scheme *runtime.Scheme, bundlePath string, opts Options) error {
	crds, findings, err := bundle.Load(ctx, bundle.ReadOptions{}, bundlePath)
	if err != nil {
		return err
	}
	if findings.HasErrors() {
		return fmt.Errorf("cannot read the bundle: %v", findings)
	}
	var faults []error
	checked := 0
	for _, crd := range crds {
		for i, version := range crd.Spec.Versions {
			if version.Served && scheme.IsGroupRegistered(crd.Spec.Group) {
				checked++
				faults = append(faults, checkVersion(ctx, scheme, crd, i, opts)...)
			}
		}
	}
	if checked == 0 {
		return fmt.Errorf("the scheme knows none of the groups in %s", bundlePath)
	}
	return errors.Join(faults...)
}

func checkVersion(
	ctx context.Context, scheme *runtime.Scheme, crd *schema.Unrolled, version int, opts Options,
) []error {
	kind := runtimeschema.GroupVersionKind{
		Group: crd.Spec.Group, Version: crd.Spec.Versions[version].Name, Kind: crd.Kind(),
	}
	goType, known := scheme.AllKnownTypes()[kind]
	if !known {
		return []error{fmt.Errorf("%s %s: the scheme has no Go type for it", kind.Kind, kind.Version)}
	}
	shapes := crd.WithRoots(func(_ int, root *schema.Node) *schema.Node {
		return schema.NewRewriter(shapeOnly).Rewrite(root)
	})
	validator, err := resource.NewValidator(shapes, version, resource.Options{WithStatus: true})
	if err != nil {
		return []error{err}
	}

	var faults []error
	seen := map[string]bool{}
	for seed := opts.Seed; seed < opts.Seed+opts.count(); seed++ {
		report := func(field, fault string) {
			if place := indexes.ReplaceAllString(field, "[*]"); !seen[place] {
				seen[place] = true
				faults = append(faults,
					fmt.Errorf("%s %s, seed %d: %s %s", kind.Kind, kind.Version, seed, field, fault))
			}
		}
		value := reflect.New(goType)
		newFiller(seed, opts.Fillers).fill(value.Elem(), 0)
		object, err := asJSON(value.Interface())
		if err != nil {
			report("the object", fmt.Sprintf("cannot be written; give its type a filler: %v", err))
			continue
		}
		object["apiVersion"], object["kind"] = kind.ToAPIVersionAndKind()
		object["metadata"] = map[string]any{"name": "random"}
		verdict := validator.Create(ctx, object)
		for _, field := range verdict.Unknown {
			report(field, "would be pruned")
		}
		for _, cause := range verdict.Refusals {
			if cause.Type == metav1.CauseTypeTypeInvalid {
				report(cause.Field, "is mistyped: it "+servererr.Reason(cause))
			}
		}
	}
	return faults
}

var indexes = regexp.MustCompile(`\[\d+\]`)

// shapeOnly drops all but types and pruning.
func shapeOnly(n *schema.Node) *schema.Node {
	return n.With(func(p *schema.Props) {
		*p = schema.Props{
			Type: p.Type, Nullable: p.Nullable, XIntOrString: p.XIntOrString,
			AdditionalProperties:   p.AdditionalProperties,
			XPreserveUnknownFields: p.XPreserveUnknownFields,
		}
	})
}

func (o Options) count() int64 { return int64(cmp.Or(o.Objects, 20)) }

func asJSON(value any) (resource.Object, error) {
	var object resource.Object
	data, err := json.Marshal(value)
	if err == nil {
		err = kubejson.Unmarshal(data, &object)
	}
	return object, err
}
