// Package conversion tells what an object loses between the versions of its kind. Without a webhook the API server
// converts by changing apiVersion alone, and a write through any version is pruned by that version's schema and by the
// storage version's.
package conversion

import (
	"fmt"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Code is that of every finding about a lost field.
const Code = "field-not-stored"

// InjectCA is the annotation by which cert-manager fills in a webhook's caBundle. It holds a namespace/name.
const InjectCA = "cert-manager.io/inject-ca-from"

// Hint names the ways out.
const Hint = "give the versions the same fields, or declare a webhook in crdpatch.yaml: " +
	"conversion: {service: {name: NAME, namespace: NAMESPACE}}\n" +
	"if a kustomize patch or the operator adds the webhook, write conversion: {external: true}"

// HasWebhook reports whether a webhook converts the CRD's objects.
func HasWebhook(crd *schema.CRD) bool {
	return crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == v1.WebhookConverter
}

// Service returns the Service of the CRD's webhook, or nil.
func Service(crd *schema.CRD) *v1.ServiceReference {
	if !HasWebhook(crd) || crd.Spec.Conversion.Webhook == nil || crd.Spec.Conversion.Webhook.ClientConfig == nil {
		return nil
	}
	return crd.Spec.Conversion.Webhook.ClientConfig.Service
}

// StorageVersion returns the index of the storage version, or -1.
func StorageVersion(crd *schema.CRD) int {
	return slices.IndexFunc(crd.Spec.Versions, func(v v1.CustomResourceDefinitionVersion) bool { return v.Storage })
}

// Loss is a field that one version keeps and another prunes.
type Loss struct {
	// From and To are indexes of versions. One of them is the storage version.
	From, To int
	Field
}

// Losses returns what the CRD's versions lose. It is empty under a webhook.
func Losses(crd *schema.CRD) []Loss {
	stored := StorageVersion(crd)
	if stored < 0 || HasWebhook(crd) {
		return nil
	}
	var losses []Loss
	for i, version := range crd.Spec.Versions {
		if i == stored || !version.Served {
			continue
		}
		for _, trip := range [][2]int{{i, stored}, {stored, i}} {
			for _, field := range Pruned(crd.Roots[trip[0]], crd.Roots[trip[1]]) {
				losses = append(losses, Loss{From: trip[0], To: trip[1], Field: field})
			}
		}
	}
	return losses
}

// Describe says what is lost, and when.
func (l Loss) Describe(crd *schema.CRD) string {
	from := crd.Spec.Versions[l.From]
	to := crd.Spec.Versions[l.To]
	if to.Storage {
		return fmt.Sprintf("%s of %s is not stored: the storage version %s lacks it, and no webhook converts", l.Field,
			from.Name, to.Name)
	}
	return fmt.Sprintf("%s is lost at each write through %s: that version lacks it, and no webhook converts", l.Field,
		to.Name)
}

// Findings reports each of the CRD's losses where the field is declared.
func Findings(crd *schema.CRD, severity diag.Severity) diag.List {
	var findings diag.List
	for _, loss := range Losses(crd) {
		at := crd.SourceOf(loss.From, loss.Declared, "").Position
		f := diag.Errorf(at, Code, "%s: %s", crd.Kind(), loss.Describe(crd)).
			About(crd.Resource(loss.From)).WithPath(loss.Path.String()).WithSubject(loss.Field.String()).WithHint(Hint)
		f.Severity = severity
		findings = append(findings, f)
	}
	return findings
}

// NotStored reports the fields of a resource that the storage version prunes, although its own version keeps them.
func NotStored(crd *schema.CRD, version int, d *yamldoc.Document) diag.List {
	stored := StorageVersion(crd)
	if stored < 0 || stored == version || HasWebhook(crd) {
		return nil
	}
	var findings diag.List
	for _, steps := range prunedValues(d.Value, asResource(crd.Roots[version]), asResource(crd.Roots[stored]), nil) {
		field := yamldoc.Field(steps...)
		findings = append(findings, diag.Errorf(d.Position(steps...), Code,
			"%s would be accepted and not stored: the storage version %s lacks it, and no webhook converts",
			field, crd.Spec.Versions[stored].Name).
			About(d.Resource()).WithPath(field).WithSubject(field).
			WithHint("leave the field out; if the cluster's CRD has a webhook, write conversion: {external: true} in crdpatch.yaml"))
	}
	return findings
}
