package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/internal/verify/embedded"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

const pets = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pet, plural: pets}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        description: A pet.
        properties:
          toys:
            type: array
            items: {type: object, properties: {name: {type: string}}}
          legs:
            type: integer
            x-kubernetes-validations: [{rule: self < 9}]
          status: {type: object, properties: {fed: {type: boolean}}}
`

// petsWith returns pets after replacing each old text by the new one that follows it.
func petsWith(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(pets) }

func petsOfSize(padding int) string { return petsWith("A pet.", strings.Repeat("x", padding)) }

func parse(t *testing.T, text string) []*yamldoc.Document {
	t.Helper()
	documents, findings := yamldoc.Parse("f", []byte(text))
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	return documents
}

func startServer(t *testing.T) *embedded.Server {
	t.Helper()
	server, err := embedded.Start(t.Context(), embedded.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Stop(); err != nil {
			t.Error(err)
		}
	})
	return server
}

// checkFindings compares findings with the comments "# want CODE" on the lines of text.
func checkFindings(t *testing.T, text string, findings diag.List, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for i, line := range strings.Split(text, "\n") {
		for _, code := range strings.Split(line, "# want ")[1:] {
			want = append(want, fmt.Sprint(i+1, " ", strings.TrimSpace(code)))
		}
	}
	for _, f := range findings.Sorted() {
		t.Log(f, f.Hint)
		got = append(got, fmt.Sprint(f.Line, " ", f.Code))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// wanting expects a finding on the first line of a CRD.
func wanting(code, crd string) string { return strings.Replace(crd, "\n", " # want "+code+"\n", 1) }

func TestCRDs(t *testing.T) {
	for name, text := range map[string]string{
		"unknown field":   petsWith("    served: true", "    served: true\n    servd: true # want crd-refused"),
		"mistyped fields": petsWith("served: true", "served: 1 # want crd-refused", "scope: Namespaced", "scope: [] # want crd-refused"),
		"bad rule":        petsWith("self < 9}]", "self.size > 1}] # want crd-refused"),
		"wrong name":      petsWith("name: pets.example.com", "name: cats.example.com # want crd-refused"),
		"path as name":    petsWith("name: pets.example.com", "name: ../x # want crd-refused"),
		"unknown format":  wanting(CodeServerWarning, petsWith("{type: string}", "{type: string, format: colour}")),
		"kind taken":      pets + "---\n" + petsWith("plural: pets}", "plural: cats} # want name-conflict", "pets.", "cats."),
		"approved group": petsWith("example.com\nspec", "example.k8s.io\n  annotations: {api-approved.kubernetes.io: unapproved}\nspec",
			"example.com", "example.k8s.io"),
		"fits etcd":               petsOfSize(1_570_000),
		"only managed fields not": wanting(CodeTooLarge, petsOfSize(1_571_500)),
		"too large for etcd":      wanting(CodeTooLarge, petsOfSize(1_600_000)),
		"too large to send":       wanting(CodeTooLarge, petsOfSize(3_200_000)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			findings, err := Install(t.Context(), startServer(t), Bundle{CRDs: parse(t, text)})
			checkFindings(t, text, findings, err)
		})
	}
}

func TestExamples(t *testing.T) {
	examples := strings.ReplaceAll(`PET
metadata: {name: rex, finalizers: [example.com/a], resourceVersion: "7", uid: u, creationTimestamp: null, labels: {}}
legs: 4.0
status: {fed: true}
---
PET
metadata: {name: rex}
toys:
- name: ball
- nmae: bone # want example-refused
wings: 2 # want example-refused
---
PET
metadata: {generateName: rex-, namespace: zoo}
legs: 9 # want example-refused
---
PET
metadata: {name: rex}
toys: {name: ball} # want example-refused
---
PET
metadata: {name: rex}
status:
  fed: never # want example-refused
---
PET
metadata: {} # want example-refused
---
PET
metadata:
  name: rex
  namespace: a/b # want example-refused
---
PET
metadata:
  name: rex
  ownerReferences: # want example-field-lost
  - &owner {apiVersion: v1, kind: Pod, name: a, uid: a}
  - *owner
---
apiVersion: example.com/v2 # want example-not-served
kind: Pet
---
apiVersion: example.com/v1
kind: Pets # want example-not-served
---
just text
`, "PET", "apiVersion: example.com/v1\nkind: Pet")
	findings, err := Install(t.Context(), startServer(t), Bundle{Name: "b", CRDs: parse(t, pets), Examples: parse(t, examples)})
	checkFindings(t, examples, findings, err)
	for path, hint := range map[string]string{"toys[1].nmae": `did you mean "name"?`, "toys": "must be of type array"} {
		if !slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Path == path && strings.Contains(f.Message, hint) }) {
			t.Errorf("%s lacks %q", path, hint)
		}
	}
}

func TestExampleNeedsNoConversionWebhook(t *testing.T) {
	crd := petsWith("Namespaced", "Cluster") + `  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}}}
`
	example := "{apiVersion: example.com/v2, kind: Pet, metadata: {name: rex, namespace: ignored}}"
	findings, err := Install(t.Context(), startServer(t), Bundle{CRDs: parse(t, crd), Examples: parse(t, example)})
	checkFindings(t, example, findings, err)
}

func TestCancellingIsNoFinding(t *testing.T) {
	server := startServer(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Install(ctx, server, Bundle{CRDs: parse(t, pets+"---\n"+pets)}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestClientSide(t *testing.T) {
	text := petsOfSize(261_000) + "---\n" + wanting(CodeClientSideLimit, petsOfSize(262_000))
	findings, err := ClientSide(parse(t, text))
	checkFindings(t, text, findings, err)
}
