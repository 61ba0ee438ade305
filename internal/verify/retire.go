package verify

import (
	"fmt"
	"path"
	"slices"
	"strings"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crdpatch/crdpatch/internal/check/conversion"
	"github.com/crdpatch/crdpatch/internal/check/resource"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// The codes of what still holds a version that the bundle retires.
const (
	CodeVersionStored  = "version-still-stored"
	CodeVersionManaged = "version-in-managed-fields"
	CodeCABundleLeft   = "ca-bundle-left"
)

// heldByCRD reports what in the cluster's CRD stands in the way of the bundle's.
func heldByCRD(crd *schema.Unrolled, live *v1.CustomResourceDefinition) diag.List {
	var findings diag.List
	stored := conversion.StorageVersion(&crd.CRD)
	for _, name := range live.Status.StoredVersions {
		i := crd.Version(name)
		if stored < 0 || i >= 0 && (crd.Spec.Versions[i].Served || i == stored) {
			continue
		}
		f := diag.Errorf(crd.Position("spec", "versions"), CodeVersionStored,
			"objects of %s may still be stored as %s: the server refuses a CRD without a version that status.storedVersions lists",
			live.Name, name).About(diag.Resource{Group: crd.Spec.Group, Kind: crd.Kind(), Version: name}).
			WithHint(migration(live, crd.Spec.Versions[stored].Name))
		if i >= 0 {
			f.Severity = diag.Warning // The bundle still has the version.
		}
		findings = append(findings, f)
	}

	if client := webhookClient(live); client != nil && len(client.CABundle) > 0 && !conversion.HasWebhook(&crd.CRD) {
		findings = append(findings, diag.Errorf(crd.Position("spec"), CodeCABundleLeft,
			"the cluster's %s has a webhook's caBundle, and the bundle has no webhook: an apply leaves it behind, and is refused", live.Name).
			WithHint(fmt.Sprintf("once no object needs converting, run:\nkubectl annotate crd %s %s-\n"+
				`kubectl patch crd %[1]s --type=merge -p '{"spec":{"conversion":{"strategy":"None","webhook":null}}}'`,
				live.Name, conversion.InjectCA)))
	}
	return findings
}

// migration returns the commands after which every object is stored as the given version.
func migration(live *v1.CustomResourceDefinition, version string) string {
	lead := "store every object again, and then record that:"
	if current, _ := apihelpers.GetCRDStorageVersion(live); current != version {
		lead = "first apply a release that has both versions and stores " + version + "; then " + lead
	}
	return fmt.Sprintf("%s\nkubectl get %s.%s.%s -A -o json | kubectl replace -f -\n"+
		`kubectl patch crd %s --subresource=status --type=merge -p '{"status":{"storedVersions":["%[3]s"]}}'`,
		lead, live.Spec.Names.Plural, version, live.Spec.Group, live.Name)
}

// heldByObject reports an object whose managedFields name a version that the bundle lacks.
func heldByObject(crd *schema.Unrolled, object resource.Object) diag.List {
	stored := conversion.StorageVersion(&crd.CRD)
	u := unstructured.Unstructured{Object: object}
	var versions, operations []string
	for i, entry := range u.GetManagedFields() {
		version := path.Base(entry.APIVersion)
		if stored < 0 || crd.Version(version) >= 0 || validation.IsDNS1123Label(version) != nil {
			continue
		}
		at := fmt.Sprintf("/metadata/managedFields/%d/apiVersion", i)
		versions = append(versions, version)
		operations = append(operations,
			fmt.Sprintf(`{"op":"test","path":%q,"value":"%s/%s"},{"op":"replace","path":%[1]q,"value":"%[2]s/%[4]s"}`,
				at, crd.Spec.Group, version, crd.Spec.Versions[stored].Name))
	}
	if versions == nil {
		return nil
	}
	slices.Sort(versions)
	target := crd.Meta.Name + " " + u.GetName()
	if u.GetNamespace() != "" {
		target += " -n " + u.GetNamespace()
	}
	return diag.List{diag.Errorf(crd.Position("spec", "versions"), CodeVersionManaged,
		"the managedFields of %s %s name %s: without that version, server-side apply fails on the object",
		crd.Kind(), path.Join(u.GetNamespace(), u.GetName()), strings.Join(slices.Compact(versions), " and ")).
		WithHint("apply it only as " + crd.Spec.Versions[stored].Name + " from now on, and run:\n" +
			"kubectl patch " + target + " --type=json -p '[" + strings.Join(operations, ",") + "]'")}
}
