package crdtest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crdpatch/crdpatch/pkg/crdtest"
)

// Pet has outgrown testdata/pets.yaml, which has no colour and takes legs for text.
type Pet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Name   string `json:"name"`
		Colour string `json:"colour"`
		Legs   int32  `json:"legs"`
	} `json:"spec"`
}

func (p *Pet) DeepCopyObject() runtime.Object { return new(*p) }

func petScheme(group string) *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Group: group, Version: "v1"}, &Pet{})
	return scheme
}

func ExampleCheck() {
	fmt.Println(crdtest.Check(context.Background(), petScheme("example.com"), "testdata/pets.yaml", crdtest.Options{Seed: 7}))
	// Output:
	// Pet v1, seed 7: spec.colour would be pruned
	// Pet v1, seed 7: spec.legs is mistyped: it must be of type string: "integer"
}

func TestCheckingNothingFails(t *testing.T) {
	err := crdtest.Check(t.Context(), petScheme("other.example.com"), "testdata/pets.yaml", crdtest.Options{})
	if !strings.Contains(fmt.Sprint(err), "knows none of the groups") {
		t.Errorf("got %v", err)
	}
}
