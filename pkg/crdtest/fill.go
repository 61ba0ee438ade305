package crdtest

import (
	"encoding/json"
	"math/rand"
	"reflect"
	"strconv"
	"time"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"
)

// filler sets every field of a value, since one that is left empty is not written and so not tested. A recursive type
// is the exception: each further level is less likely.
type filler struct {
	random *rand.Rand
	// leaves fills scalars and the types that have a function.
	leaves  *randfill.Filler
	special map[reflect.Type]bool
	// entered counts the values of each type that are being filled.
	entered map[reflect.Type]int
	budget  int
	// text makes the strings.
	text func() string
}

// maxValues bounds an object whose types multiply.
const maxValues = 200_000

func newFiller(seed int64, custom []any) *filler {
	functions := append(builtinFillers(), custom...)
	f := &filler{
		random: rand.New(rand.NewSource(seed)), //nolint:gosec // The values must repeat for a seed.
		leaves: randfill.NewWithSeed(seed).NilChance(0).Funcs(functions...), special: map[reflect.Type]bool{},
		entered: map[reflect.Type]int{}, budget: maxValues, text: func() string { return "key" },
	}
	for _, function := range functions {
		f.special[reflect.TypeOf(function).In(0).Elem()] = true
	}
	return f
}

// fill takes the number of turns of recursion above v.
func (f *filler) fill(v reflect.Value, turns int) {
	t := v.Type()
	f.budget--
	if f.special[t] {
		f.leaves.Fill(v.Addr().Interface())
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		if f.entered[t.Elem()] > 0 || f.entered[t] > 0 {
			turns++
		}
		if f.budget <= 0 ||
			turns > 0 && f.random.Intn(turns+1) > 0 && (f.entered[t.Elem()] > 0 || f.entered[t] > 0 || turns > 1) {
			return
		}
	default:
	}
	f.entered[t]++
	defer func() { f.entered[t]-- }()

	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
		f.fill(v.Elem(), turns)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, 1, 1))
		f.fill(v.Index(0), turns)
	case reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i), turns)
		}
	case reflect.Map:
		key := reflect.New(t.Key()).Elem()
		value := reflect.New(t.Elem()).Elem()
		f.fill(key, turns)
		f.fill(value, turns)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for field, value := range v.Fields() {
			// The exported fields of an unexported embedded struct are written too.
			if value.CanSet() || field.Anonymous && value.Kind() == reflect.Struct && !f.special[field.Type] {
				f.fill(value, turns)
			}
		}
	case reflect.Interface:
		if t.NumMethod() == 0 {
			v.Set(reflect.ValueOf([]any{"text", 1.5, true, []any{1}, sampleObject()}[f.random.Intn(5)]))
		}
	case reflect.String:
		v.SetString(f.text())
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
	default:
		f.leaves.Fill(v.Addr().Interface())
	}
}

func sampleObject() map[string]any {
	return map[string]any{
		"apiVersion": "example.com/v1", "kind": "Sample", "nested": map[string]any{"list": []any{"a", 1.5}},
	}
}

// builtinFillers cover the common types that not every field value is valid for. Raw JSON gets an object, the one
// shape that a free-form field is usually narrowed to.
func builtinFillers() []any {
	const raw = `{"apiVersion":"example.com/v1","kind":"Sample","nested":{"list":["a",1.5]}}`
	return []any{
		func(v *json.RawMessage, _ randfill.Continue) { *v = json.RawMessage(raw) },
		func(v *v1.JSON, _ randfill.Continue) { v.Raw = []byte(raw) },
		func(v *runtime.RawExtension, _ randfill.Continue) { v.Raw = []byte(raw) },
		func(v *metav1.FieldsV1, _ randfill.Continue) {
			_ = v.UnmarshalJSON([]byte(`{"f:spec":{}}`))
		}, // It only copies.
		func(v *unstructured.Unstructured, _ randfill.Continue) { v.Object = sampleObject() },
		func(v *json.Number, c randfill.Continue) { *v = json.Number(strconv.Itoa(c.Intn(1000))) },
		func(v *time.Time, c randfill.Continue) { *v = time.Unix(c.Int63n(1<<32), 0).UTC() },
		func(v *resource.Quantity, c randfill.Continue) {
			*v = *resource.NewMilliQuantity(c.Int63n(1<<20), resource.DecimalSI)
		},
		func(v *intstr.IntOrString, c randfill.Continue) {
			*v = intstr.FromInt32(c.Int31())
			if c.Bool() {
				*v = intstr.FromString("50%")
			}
		},
	}
}
