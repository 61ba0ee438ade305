package verify

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

func createPet(t *testing.T, admin *client, namespace, name, fields string) {
	t.Helper()
	pet := parse(t, fmt.Sprintf("{apiVersion: example.com/v1, kind: Pet, metadata: {name: %s}, %s}", name, fields))[0]
	must(t, wait.PollUntilContextTimeout(t.Context(), pollInterval, pollTimeout, true, func(ctx context.Context) (bool, error) {
		_, err := exchange(ctx, admin.write(http.MethodPost, "/apis/example.com/v1/namespaces", namespace, "pets"), pet.Value)
		if apierrors.IsNotFound(err) {
			return false, nil
		}
		return true, err
	}))
}

func TestInstalled(t *testing.T) {
	server, admin := serverWithPets(t)
	createPet(t, admin, "home", "rex", "legs: 4, toys: [{name: hunter2}]")
	createPet(t, admin, "zoo", "tweety", "legs: -3000000000")
	must(t, admin.untyped.Patch(types.MergePatchType).AbsPath("/apis/example.com/v1/namespaces/zoo/pets/tweety/status").
		Body([]byte(`{"status": {"fed": true}}`)).Do(t.Context()).Error())
	const v2 = "  - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {toys: {x-kubernetes-preserve-unknown-fields: true}, legs: {type: integer}}}}}"
	const webhook = "\n  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}}}}"

	for name, test := range map[string]struct {
		text, message string
		objects       int
	}{
		"same": {pets, "", 2},
		"defaults spelt out": {petsWith("plural: pets}", "plural: pets, singular: pet, listKind: PetList, shortNames: []}\n"+
			"  conversion: {strategy: None}\n  preserveUnknownFields: false"), "", 2},
		"missing":   {petsWith("name: pets.example.com", "name: cats.example.com # want crd-missing"), "lacks cats.example.com", 0},
		"malformed": {wanting("crd-invalid", petsWith("served: true", "served: 1")), "", 0},
		"new text":  {petsWith("A pet.", "A friend. # want crd-differs"), "only in descriptions", 2},
		"new field called description": {petsWith("          legs:", "          description: {type: string} # want crd-differs\n          legs:"),
			"description is only in the bundle", 2},
		"field dropped": {petsWith("{name: {type: string}}}", "{}} # want object-field-lost # want crd-differs"), "Pet home/rex would lose toys[0].name", 2},
		"status retyped": {petsWith("{type: boolean}}}", "{type: string}}} # want object-refused # want crd-differs"),
			"Pet zoo/tweety would be refused: status.fed: it does not meet type: \"string\"", 2},
		"new enum": {petsWith("{type: string}}}", "{type: string, enum: [ball]}}} # want object-refused # want crd-differs"),
			`toys[0].name: it does not meet enum: ["ball"]`, 2},
		"new format": {petsWith("{type: string}}}", "{type: string, format: date}}} # want object-refused # want crd-differs"), `format: "date"`, 2},
		"narrower integer": {petsWith("legs:", "legs: # want object-refused", "type: integer", "type: integer\n            format: int32 # want crd-differs"),
			"tweety would be refused: legs: it does not meet format: \"int32\"", 2},
		"new rule": {petsWith("legs:", "legs: # want object-refused", "self < 9}]", "self < 3}] # want crd-differs"), "self < 3", 2},
		"a library quotes the value": {petsWith("{type: string}}}", "{type: string, x-kubernetes-validations: [{rule: \"url(self).getScheme() == 'a'\"}]}}} "+
			"# want object-refused # want crd-differs"), "it fails the rule url(self)", 2},
		"the rule's message quotes the value": {petsWith("{type: string}}}", "{type: string, x-kubernetes-validations: [{rule: 'false', messageExpression: self}]}}} "+
			"# want object-refused # want crd-differs"), "it fails the rule false", 2},
		"new storage version": {petsWith("storage: true", "storage: false # want crd-differs") + v2 + " # want object-field-lost",
			"Pet zoo/tweety would lose status", 2},
		"no version in common": {wanting(CodeObjectsUnchecked, petsWith("name: v1", "name: v3", "versions:", "versions: # want version-still-stored", "spec:", "spec:"+webhook+" # want crd-differs")), "webhook", 0},
	} {
		t.Run(name, func(t *testing.T) {
			objects, findings, err := clusterAt(t, server.Config()).Installed(t.Context(), parse(t, test.text))
			checkFindings(t, test.text, findings, err)
			if printed := fmt.Sprint(findings); objects != test.objects || !strings.Contains(printed, test.message) || strings.Contains(printed, "hunter2") {
				t.Errorf("got %d objects and %s; want %d, %q and no value", objects, printed, test.objects, test.message)
			}
		})
	}
}

func TestNotEstablished(t *testing.T) {
	server, admin := serverWithPets(t)
	clash := petsWith("name: pets.example.com", "name: cats.example.com # want crd-not-established", "plural: pets", "plural: cats")
	_, err := exchange(t.Context(), admin.write(http.MethodPost, crdsPath), parse(t, clash)[0].Value)
	must(t, err)
	must(t, wait.PollUntilContextTimeout(t.Context(), pollInterval, pollTimeout, true, func(ctx context.Context) (bool, error) {
		cats, err := admin.crds.Get(ctx, "cats.example.com", metav1.GetOptions{})
		return apihelpers.IsCRDConditionFalse(cats, v1.NamesAccepted), err
	}))
	_, findings, err := clusterAt(t, server.Config()).Installed(t.Context(), parse(t, clash))
	checkFindings(t, clash, findings, err)
	if !strings.Contains(fmt.Sprint(findings), "already in use") {
		t.Errorf("got %v, want the server's reason", findings)
	}
}

func TestInjectedCABundleIsNoDifference(t *testing.T) {
	text := pets + "  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}}}}\n"
	live, err := asServed(parse(t, text)[0])
	must(t, err)
	webhookClient(live).CABundle = []byte("injected")
	findings, err := compareForms(parse(t, text)[0], live)
	checkFindings(t, text, findings, err)

	pinned := strings.Replace(text, "name: b}}}}", "name: b}, caBundle: b3du}}} # want crd-differs", 1)
	findings, err = compareForms(parse(t, pinned)[0], live)
	checkFindings(t, pinned, findings, err)
}

func TestObjectsAreReadInPages(t *testing.T) {
	server, admin := serverWithPets(t)
	for i := range 2 * pageSize {
		createPet(t, admin, "a", fmt.Sprint("pet-", i), "legs: 2")
	}
	createPet(t, admin, "z", "last", "legs: 4")
	var lists atomic.Int32
	config := behind(t, server, func(w http.ResponseWriter, r *http.Request) bool {
		expire := strings.HasSuffix(r.URL.Path, "/pets") && lists.Add(1) == 2
		if expire {
			answer(w, http.StatusGone, metav1.StatusReasonExpired, r.URL.Query().Get("continue"))
		}
		return expire
	})
	text := petsWith("legs:", "legs: # want object-refused", "self < 9}]", "self < 3}] # want crd-differs")
	objects, findings, err := clusterAt(t, config).Installed(t.Context(), parse(t, text))
	checkFindings(t, text, findings, err)
	if objects != 2*pageSize+1 || lists.Load() != 4 {
		t.Errorf("got %d objects in %d requests, want three pages and the expired request", objects, lists.Load())
	}
}
