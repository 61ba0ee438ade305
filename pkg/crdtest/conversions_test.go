package crdtest_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crdpatch/crdpatch/pkg/crdtest"
)

// hub is as controller-runtime declares it.
type hub interface {
	runtime.Object
	Hub()
}

type timerBase struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

func (*timerBase) DeepCopyObject() runtime.Object { return nil }

type timerV1 struct {
	timerBase
	Start string `json:"start"`
	End   string `json:"end"`
	Note  string `json:"note"`
}

type timerV2 struct {
	timerBase
	Span [2]string `json:"span"`
	Zone string    `json:"zone"`
}

type timerHub struct{ timerV2 }

func (*timerHub) Hub() {}

func up(in *timerV1, out *timerV2) {
	out.ObjectMeta, out.Span = in.ObjectMeta, [2]string{in.Start, in.End}
}
func down(in *timerV2, out *timerV1) {
	out.ObjectMeta, out.Start, out.End = in.ObjectMeta, in.Span[0], in.Span[1]
}

func (t *timerV1) ConvertTo(to hub) error {
	up(t, &to.(*timerHub).timerV2)
	return nil
}

func (t *timerV1) ConvertFrom(from hub) error {
	down(&from.(*timerHub).timerV2, t)
	return nil
}

func timerScheme(v2 runtime.Object) *runtime.Scheme {
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Timer"}, &timerV1{})
	scheme.AddKnownTypeWithName(schema.GroupVersionKind{Group: "example.com", Version: "v2", Kind: "Timer"}, v2)
	return scheme
}

func TestConversions(t *testing.T) {
	withFunctions := timerScheme(&timerV2{})
	if err := crdtest.CheckConversions(withFunctions, crdtest.Options{}); !strings.Contains(fmt.Sprint(err), "has no kind") {
		t.Errorf("without conversions: %v", err)
	}
	if err := errors.Join(
		withFunctions.AddConversionFunc(&timerV1{}, &timerV2{}, func(in, out any, _ conversion.Scope) error {
			up(in.(*timerV1), out.(*timerV2))
			return nil
		}),
		withFunctions.AddConversionFunc(&timerV2{}, &timerV1{}, func(in, out any, _ conversion.Scope) error {
			down(in.(*timerV2), out.(*timerV1))
			return nil
		}),
	); err != nil {
		t.Fatal(err)
	}
	for name, scheme := range map[string]*runtime.Scheme{"methods": timerScheme(&timerHub{}), "functions": withFunctions} {
		const want = "Timer v1 to v2 and back, seed 7: note is lost\nTimer v2 to v1 and back, seed 7: zone is lost"
		if err := crdtest.CheckConversions(scheme, crdtest.Options{Seed: 7}); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
		crdtest.Conversions(t, scheme, crdtest.Options{MayLose: []string{"note", "zone"}})
	}
}
