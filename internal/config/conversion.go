package config

import (
	"cmp"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Conversion declares the webhook that converts between the versions of a kind.
type Conversion struct {
	// External says that something else, such as a kustomize patch or the operator, adds the webhook to the CRDs.
	External bool     `json:"external,omitempty"`
	Service  *Service `json:"service,omitempty"`
	// Certificate is the namespace/name of the Certificate whose CA cert-manager injects.
	Certificate string `json:"certificate,omitempty"`
	// Kinds default to every kind with several versions.
	Kinds []string `json:"kinds,omitempty"`
}

// Service is where the API server reaches a webhook.
type Service struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Path      string `json:"path,omitempty"`
	Port      *int32 `json:"port,omitempty"`
}

// Covers reports whether the conversion, which may be nil, is meant for a CRD.
func (c *Conversion) Covers(crd *schema.CRD) bool {
	return c != nil && (len(c.Kinds) == 0 && len(crd.Spec.Versions) > 1 || slices.ContainsFunc(c.Kinds, crd.Is))
}

// IsExternal reports whether a CRD gets its webhook after crdpatch has written it.
func (c *Conversion) IsExternal(crd *schema.CRD) bool { return c.Covers(crd) && c.External }

// Webhook returns the spec.conversion for a Service that is set.
func (c *Conversion) Webhook() *v1.CustomResourceConversion {
	service := &v1.ServiceReference{
		Name: c.Service.Name, Namespace: c.Service.Namespace, Port: c.Service.Port,
		Path: new(cmp.Or(c.Service.Path, "/convert")),
	}
	return &v1.CustomResourceConversion{
		Strategy: v1.WebhookConverter,
		Webhook: &v1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig:             &v1.WebhookClientConfig{Service: service},
		},
	}
}

// IsValid reports whether a configuration may hold the settings.
func (c *Conversion) IsValid() bool {
	problem, _ := c.problem()
	return problem == ""
}

func (c *Config) checkConversion() diag.List {
	if c.Conversion == nil || c.Conversion.IsValid() {
		return nil
	}
	problem, at := c.Conversion.problem()
	return diag.List{mistake(c.document, append([]any{"conversion"}, at...), "%s", problem)}
}

// problem returns the first mistake, or "", and the keys that lead to it.
func (c *Conversion) problem() (string, []any) {
	namespace, name, _ := strings.Cut(c.Certificate, "/")
	switch {
	case c.External && (c.Service != nil || c.Certificate != ""):
		return "leaves the webhook to others, so there can be no service or certificate", []any{"external"}
	case c.External:
		return "", nil
	case c.Service == nil:
		return "needs a service, or external: true", nil
	case validation.IsDNS1123Label(c.Service.Name) != nil:
		return "must be the name of a Service", []any{"service", "name"}
	case validation.IsDNS1123Label(c.Service.Namespace) != nil:
		return "must be the name of a namespace", []any{"service", "namespace"}
	case c.Service.Path != "" && !strings.HasPrefix(c.Service.Path, "/"):
		return "must start with a slash", []any{"service", "path"}
	case c.Service.Port != nil && validation.IsValidPortNum(int(*c.Service.Port)) != nil:
		return "must be from 1 to 65535", []any{"service", "port"}
	case c.Certificate != "" &&
		(validation.IsDNS1123Label(namespace) != nil || validation.IsDNS1123Subdomain(name) != nil):
		return "must be the namespace/name of a cert-manager Certificate", []any{"certificate"}
	}
	return "", nil
}
