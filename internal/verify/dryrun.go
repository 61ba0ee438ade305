package verify

import (
	"context"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// dryRun returns crd as the server would store it, or nil if it would not.
func (c *client) dryRun(
	ctx context.Context, crd *yamldoc.Document,
) (*apiextensions.CustomResourceDefinition, diag.List, error) {
	if findings := checkName(crd); findings != nil {
		return nil, findings, nil
	}
	result, err := sendStrictly(ctx, c.dryApply(crd, fieldManager).SetHeader("Accept", runtime.ContentTypeProtobuf),
		crd.Value)
	findings := serverWarnings(crd, result)
	if err != nil {
		refusals, err := crdRefusal(crd, err)
		return nil, append(findings, refusals...), err
	}
	reply, _ := result.Raw()
	applied, err := decodeCRD(reply)
	return applied, findings, err
}

// decodeCRD reads JSON or protobuf into the server's own type, with the server's defaults.
func decodeCRD(encoded []byte) (*apiextensions.CustomResourceDefinition, error) {
	var crd apiextensions.CustomResourceDefinition
	return &crd, runtime.DecodeInto(apiserver.Codecs.UniversalDecoder(), encoded, &crd)
}

// dryApply starts a server-side apply of crd that stores nothing.
func (c *client) dryApply(crd *yamldoc.Document, manager string) *rest.Request {
	return c.typed.Patch(types.ApplyYAMLPatchType).AbsPath(crdsPath, nameOf(crd)).Param("dryRun", metav1.DryRunAll).
		Param("fieldManager", manager)
}

func nameOf(crd *yamldoc.Document) string { return crd.Text("metadata", "name") }

// checkName refuses a name that cannot go into the path of a request.
func checkName(crd *yamldoc.Document) diag.List {
	if name := nameOf(crd); name == "" || len(rest.IsValidPathSegmentName(name)) > 0 {
		return diag.List{diag.Errorf(crd.Position("metadata", "name"), CodeCRDRefused, "a CRD cannot have the name %q",
			name).
			WithPath("metadata.name").WithHint("name it <plural>.<group>")}
	}
	return nil
}

func serverWarnings(crd *yamldoc.Document, result rest.Result) diag.List {
	var findings diag.List
	for _, warning := range result.Warnings() {
		findings = append(findings,
			diag.Warningf(crd.Position(), CodeServerWarning, "%s: %s", nameOf(crd), warning.Text))
	}
	return findings
}

// crdRefusal turns a server's refusal of crd into findings. It hands any other error back.
func crdRefusal(crd *yamldoc.Document, err error) (diag.List, error) {
	if isTooLarge(err) {
		return tooLargeToStore(crd)
	}
	if !servererr.IsRefusal(err) {
		return nil, err
	}
	var findings diag.List
	for _, cause := range servererr.Causes(err) {
		field := servererr.CRDField(cause.Field)
		subject := strings.TrimSuffix(nameOf(crd)+": "+field, ": ")
		findings = append(findings, diag.Errorf(crd.Position(crd.Steps(field)...), CodeCRDRefused,
			"the server refuses %s: %s", subject, servererr.Shortened(servererr.Reason(cause))).WithPath(field))
	}
	return findings, nil
}
