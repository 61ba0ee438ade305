package verify

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// compareForms reports whether the spec of live is another than applying crd would give.
func compareForms(crd *yamldoc.Document, live *v1.CustomResourceDefinition) (diag.List, error) {
	wanted, err := asServed(crd)
	if err != nil {
		return diag.List{diag.Errorf(crd.Position(), CodeCRDRefused, "a server cannot read %s: %v", nameOf(crd),
			err)}, nil
	}
	ours := webhookClient(wanted)
	theirs := webhookClient(live)
	if ours != nil && theirs != nil && len(ours.CABundle) == 0 {
		ours.CABundle = theirs.CABundle // A certificate manager fills it in.
	}
	var texts [2][]byte
	for i, spec := range []v1.CustomResourceDefinitionSpec{wanted.Spec, live.Spec} {
		texts[i], err = json.Marshal(spec)
		if err != nil {
			return nil, err
		}
	}
	if bytes.Equal(texts[0], texts[1]) {
		return nil, nil
	}
	var specs [2]any
	for i, text := range texts {
		if err := json.Unmarshal(text, &specs[i]); err != nil {
			return nil, err
		}
	}
	all := differences(specs[0], specs[1], []any{"spec"})
	if len(all) == 0 {
		return nil, nil
	}

	shown := all[0]
	extent := "only in descriptions"
	if i := slices.IndexFunc(all, func(d difference) bool { return !d.inText }); i >= 0 {
		shown = all[i]
		extent = "in " + diag.Plural(len(all), "place")
	}
	field := yamldoc.Field(shown.path...)
	return diag.List{diag.Errorf(crd.Position(shown.path...), CodeDiffers, "the cluster's %s differs %s: %s %s",
		nameOf(crd), extent, field, shown.how).
		WithPath(field).WithHint("apply the bundle, or name the one that the cluster should have")}, nil
}

// asServed returns crd after the server's defaults and conversions.
func asServed(crd *yamldoc.Document) (*v1.CustomResourceDefinition, error) {
	text, err := json.Marshal(crd.Value)
	if err != nil {
		return nil, err
	}
	internal, err := decodeCRD(text)
	if err != nil {
		return nil, err
	}
	var served v1.CustomResourceDefinition
	return &served, apiserver.Scheme.Convert(internal, &served, nil)
}

func webhookClient(crd *v1.CustomResourceDefinition) *v1.WebhookClientConfig {
	if conversion := crd.Spec.Conversion; conversion != nil && conversion.Webhook != nil {
		return conversion.Webhook.ClientConfig
	}
	return nil
}

type difference struct {
	path []any
	how  string
	// inText says that it is a description, and not a field of that name.
	inText bool
}

// differences returns the outermost places where two JSON values differ, in the order of their keys.
func differences(wanted, live any, path []any) []difference {
	var found []difference
	path = slices.Clip(path)
	switch wanted := wanted.(type) {
	case map[string]any:
		if live, ok := live.(map[string]any); ok {
			both := maps.Clone(wanted)
			maps.Copy(both, live)
			for _, key := range slices.Sorted(maps.Keys(both)) {
				found = append(found, differences(wanted[key], live[key], append(path, key))...)
			}
			return found
		}
	case []any:
		if live, ok := live.([]any); ok {
			for i := range max(len(wanted), len(live)) {
				found = append(found, differences(itemAt(wanted, i), itemAt(live, i), append(path, i))...)
			}
			return found
		}
	default:
		if wanted == live {
			return nil
		}
	}
	d := difference{path: path, inText: path[len(path)-1] == "description" && path[len(path)-2] != "properties"}
	switch {
	case wanted == nil:
		d.how = "is only in the cluster"
	case live == nil:
		d.how = "is only in the bundle"
	default:
		d.how = fmt.Sprintf("is %q there and %q here", diag.Abridge(fmt.Sprint(live), 60),
			diag.Abridge(fmt.Sprint(wanted), 60))
	}
	return []difference{d}
}

func itemAt(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}
