package v1alpha1

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCustomJSONRoundTrips(t *testing.T) {
	tests := []struct {
		name  string
		wire  string
		value any
	}{
		{
			"steps are a list of lists",
			`[[{"name":"a"},{"name":"b"}],[]]`,
			[]ParallelSteps{{Steps: []WorkflowStep{{Name: "a"}, {Name: "b"}}}, {Steps: []WorkflowStep{}}},
		},
		{
			"items of every JSON type",
			`["a",9007199254740993,false,null,[1],{"b":1,"a":2}]`,
			[]Item{
				{Value: []byte(`"a"`)}, {Value: []byte(`9007199254740993`)}, {Value: []byte(`false`)},
				{Value: []byte(`null`)}, {Value: []byte(`[1]`)}, {Value: []byte(`{"b":1,"a":2}`)},
			},
		},
		{"plugin", `{"chat":{"to":["a"]}}`, Plugin{Value: []byte(`{"chat":{"to":["a"]}}`)}},
		{"object", `{"a":null}`, Object{Value: []byte(`{"a":null}`)}},
		{"amounts keep their digits", `[1,0.10,1e3]`, []Amount{{Value: "1"}, {Value: "0.10"}, {Value: "1e3"}}},
		{"string with escapes", `"a\n\"b\""`, AnyString("a\n\"b\"")},
		{"empty value is not unset", `{"name":"a","value":""}`, Parameter{Name: "a", Value: new(AnyString)}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			decoded := reflect.New(reflect.TypeOf(test.value))
			if err := json.Unmarshal([]byte(test.wire), decoded.Interface()); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.value, decoded.Elem().Interface()); diff != "" {
				t.Errorf("decoded (-want +got):\n%s", diff)
			}
			if got := string(encode(t, test.value)); got != test.wire {
				t.Errorf("encoded %s, want %s", got, test.wire)
			}
		})
	}
}

func TestZeroValuesEncode(t *testing.T) {
	for _, test := range []struct {
		value any
		want  string
	}{
		{Item{}, `null`},
		{Plugin{}, `null`},
		{Amount{}, `0`},
		{Template{}, `{}`},
		{NodeStatus{}, `{"id":"","name":"","type":""}`},
		{Workflow{}, `{"metadata":{},"spec":{}}`},
	} {
		if got := string(encode(t, test.value)); got != test.want {
			t.Errorf("zero %T encoded as %s, want %s", test.value, got, test.want)
		}
	}
}

func TestAnyStringTakesScalars(t *testing.T) {
	var got []AnyString
	if err := json.Unmarshal([]byte(`["null", 1.50, -3, true, false, null]`), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]AnyString{"null", "1.50", "-3", "true", "false", ""}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWrongShapesAreRefused(t *testing.T) {
	for _, test := range []struct {
		wire   string
		target any
	}{
		{`{"a":1}`, new(AnyString)},
		{`["a"]`, new(AnyString)},
		{`"many"`, new(Amount)},
		{`true`, new(Amount)},
		{`{"steps":[]}`, new(ParallelSteps)},
	} {
		if err := json.Unmarshal([]byte(test.wire), test.target); err == nil {
			t.Errorf("%s decoded into %T without an error", test.wire, test.target)
		}
	}
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
