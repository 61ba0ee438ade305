// Package resource runs the API server's own checks on custom resources, in process.
package resource

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	serverv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	apiservervalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/crdserverscheme"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/rules"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Object is a resource as parsed JSON, with its whole numbers as int64.
type Object = map[string]any

// Options adjust a [Validator].
type Options struct {
	// Only, if set, holds every object that the Validator will see, old ones too. It then compiles only the parts of
	// the schema that they use, which for a large CRD is many times faster.
	Only []Object
	// WithStatus checks status as if it were written with the rest, also where it is a subresource.
	WithStatus bool
	// ServerSide gives the verdict of server-side apply, and not that of a create or an update.
	ServerSide bool
	// Used, if set, is like Only for objects that have been added to it.
	Used *Usage
	// Compiled, if set, shares compiled rules between validators.
	Compiled *CompiledRules
}

// Validator gives the API server's verdict on resources of one version of a kind. It is safe for concurrent use.
type Validator struct {
	// structural has no rules. defaulted has only the ways to defaults, and keyed those to embedded resources and to
	// lists with keys: each of the server's walks takes time for every field that it is shown.
	structural, defaulted, keyed *structuralschema.Structural
	// quick accepts most valid new objects, and nothing else. whole is the server's, which is slow to build and to run.
	quick rest.RESTCreateStrategy
	whole func() strategy
	// applied is set for server-side apply.
	applied managedfields.TypeConverter
}

type strategy interface {
	rest.RESTCreateStrategy
	rest.RESTUpdateStrategy
}

// NewValidator returns the Validator for crd.Spec.Versions[version].
func NewValidator(crd *schema.Unrolled, version int, opts Options) (*Validator, error) {
	root := crd.Roots[version]
	if opts.Only != nil {
		root = narrowTo(root, opts.Only)
	}
	if opts.Used != nil {
		root = narrow(root, opts.Used, nil)
	}
	compiled := cmp.Or(opts.Compiled, &CompiledRules{})
	withoutRules := schema.NewRewriter(rules.None).Rewrite
	structural, err := structuralOf(withoutRules(root))
	var subresources apiextensions.CustomResourceSubresources
	if given := crd.Spec.Versions[version].Subresources; err == nil && given != nil {
		err = serverv1.Convert_v1_CustomResourceSubresources_To_apiextensions_CustomResourceSubresources(given,
			&subresources, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("the server could not serve %s: %w", crd.Kind(), err)
	}
	if opts.WithStatus {
		subresources.Status = nil
	}
	newStrategy := func(values apiservervalidation.SchemaValidator, structural *structuralschema.Structural) strategy {
		kind := runtimeschema.GroupVersionKind{
			Group: crd.Spec.Group, Version: crd.Spec.Versions[version].Name, Kind: crd.Kind(),
		}
		return customresource.NewStrategy(crdserverscheme.NewUnstructuredObjectTyper(),
			crd.Spec.Scope != v1.ClusterScoped,
			kind, values, nil, structural, subresources.Status, subresources.Scale, nil)
	}
	// A part of a structural schema is one too.
	defaulted, _ := structuralOf(waysTo(withoutRules(root), func(n *schema.Node) bool { return n.Default != nil }))
	keyed, _ := structuralOf(waysTo(withoutRules(root), func(n *schema.Node) bool {
		return n.XEmbeddedResource || n.ListType() != "atomic"
	}))
	var applied managedfields.TypeConverter
	if opts.ServerSide {
		applied, err = typeConverterOf(crd, version, withoutRules(root))
		if err != nil {
			return nil, fmt.Errorf("the server could not apply a %s: %w", crd.Kind(), err)
		}
	}
	return &Validator{
		applied:    applied,
		structural: structural, defaulted: defaulted, keyed: keyed,
		quick: newStrategy(newQuickCheck(root, withoutRules, compiled), keyed),
		whole: sync.OnceValue(func() strategy {
			// Neither fails on a schema that is structural without its rules.
			withRules, _ := structuralOf(root)
			values, _, _ := apiservervalidation.NewSchemaValidator(schema.Internalizer()(root))
			return newStrategy(values, withRules)
		}),
	}, nil
}

func structuralOf(root *schema.Node) (*structuralschema.Structural, error) {
	structural, err := structuralschema.NewStructural(schema.Internalizer()(root))
	if err == nil {
		err = defaulting.PruneDefaults(structural)
	}
	return structural, err
}

// Verdict is the server's answer to a write.
type Verdict struct {
	// Unknown lists the fields that the server prunes, or refuses under kubectl's strict validation.
	Unknown []string
	// Refusals are the other reasons to refuse the write.
	Refusals []metav1.StatusCause
	// Stored is the object after pruning and defaults.
	Stored Object
}

// Accepted reports whether a strict write would succeed.
func (v Verdict) Accepted() bool { return len(v.Unknown)+len(v.Refusals) == 0 }

// Create checks a new object, which it does not change.
func (v *Validator) Create(ctx context.Context, object Object) Verdict {
	u, verdict := v.decode(object)
	if verdict.Refusals != nil {
		return verdict
	}
	rest.WipeObjectMetaSystemFields(u)
	rest.FillObjectMetaSystemFields(u)
	if prefix := u.GetGenerateName(); prefix != "" && u.GetName() == "" {
		// The server's suffix is random, which would show in messages.
		u.SetName(prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx")
	}
	ctx = inNamespaceOf(ctx, u)
	if rest.BeforeCreate(v.quick, ctx, u) != nil {
		verdict.Refusals = servererr.Causes(rest.BeforeCreate(v.whole(), ctx, u))
	}
	return v.withApplyRefusals(verdict, object)
}

// Update checks that object may replace old, with transition rules and ratcheting. It changes neither.
func (v *Validator) Update(ctx context.Context, object, old Object) Verdict {
	u, verdict := v.decode(object)
	if verdict.Refusals != nil {
		return verdict
	}
	previous, _ := v.decode(old)
	if v.applied != nil {
		// The server reads a stored object as it reads a plain write.
		defaulting.PruneNonNullableNullsWithoutDefaults(previous.Object, v.structural)
	}
	if v.applied != nil && v.withApplyRefusals(verdict, object).Accepted() {
		merged, err := v.merge(previous, object)
		if err != nil {
			const why = "server-side apply cannot merge it, since the stored object does not have the types of the schema"
			verdict.Refusals = []metav1.StatusCause{{Message: why}}
			return verdict
		}
		u, verdict = v.decode(merged)
	}
	previous.SetResourceVersion("1")
	u.SetResourceVersion("1")
	ctx = inNamespaceOf(ctx, u)
	if namespace, _ := request.NamespaceFrom(ctx); v.whole().NamespaceScoped() {
		previous.SetNamespace(namespace)
	} else {
		previous.SetNamespace("")
	}
	if previous.GetUID() == "" {
		previous.SetUID(u.GetUID())
		previous.SetCreationTimestamp(u.GetCreationTimestamp())
	}
	verdict.Refusals = servererr.Causes(rest.BeforeUpdate(v.whole(), ctx, u, previous))
	return v.withApplyRefusals(verdict, object)
}

// withApplyRefusals looks only at an object that is otherwise accepted, as most faults would show twice.
func (v *Validator) withApplyRefusals(verdict Verdict, object Object) Verdict {
	if v.applied != nil && verdict.Accepted() {
		verdict.Refusals = ApplyRefusals(v.applied, &unstructured.Unstructured{Object: object})
	}
	return verdict
}

func inNamespaceOf(ctx context.Context, u *unstructured.Unstructured) context.Context {
	return request.WithNamespace(ctx, cmp.Or(u.GetNamespace(), metav1.NamespaceDefault))
}

// decode takes the steps of the server's decoder, in its order.
func (v *Validator) decode(object Object) (*unstructured.Unstructured, Verdict) {
	u := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(object)}
	verdict := Verdict{Stored: u.Object}
	meta, hasMeta, unknown, err := objectmeta.GetObjectMetaWithOptions(u.Object,
		objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		verdict.Refusals = []metav1.StatusCause{servererr.MalformedMetadata(err)}
		return u, verdict
	}
	pruned := pruning.PruneWithOptions(u.Object, v.structural, true,
		structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	// Server-side apply leaves a null for validation to find.
	if v.applied == nil {
		defaulting.PruneNonNullableNullsWithoutDefaults(u.Object, v.structural)
	}
	malformed, embedded := objectmeta.CoerceWithOptions(nil, u.Object, v.keyed, false,
		objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	verdict.Unknown = append(append(unknown, pruned...), embedded...)
	if malformed != nil {
		verdict.Refusals = []metav1.StatusCause{{
			Type: metav1.CauseType(malformed.Type), Field: malformed.Field, Message: malformed.Detail,
		}}
		return u, verdict
	}
	if hasMeta {
		verdict.Refusals = servererr.Causes(objectmeta.SetObjectMeta(u.Object, meta))
	}
	defaulting.Default(u.Object, v.defaulted)
	return u, verdict
}

// Causes returns all that the server holds against the write.
func (v Verdict) Causes() []metav1.StatusCause {
	var causes []metav1.StatusCause
	for _, field := range v.Unknown {
		causes = append(causes, metav1.StatusCause{Type: servererr.UnknownField, Field: field})
	}
	return append(causes, v.Refusals...)
}
