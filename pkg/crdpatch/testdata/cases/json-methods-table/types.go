// What a type's methods read decides what is kept, and what they write decides what is accepted.
//
// +groupName=json-methods-table.cases.example
package v1

import (
	"bytes"
	codec "encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
// +crdpatch:useFields
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

func (w *Widget) UnmarshalJSON(data []byte) error { return lenient(string(data), w) }

func lenient(string, *Widget) error { return nil }

type WidgetSpec struct {
	Renamed *Renamed `json:"renamed,omitempty"`
	Strict  *Strict  `json:"strict,omitempty"`
	Extras  *Extras  `json:"extras,omitempty"`
	Asks    *Asks    `json:"asks,omitempty"`
	Port    *Port    `json:"port,omitempty"`
	Wait    *Wait    `json:"wait,omitempty"`
	Window  *Window  `json:"window,omitempty"`
	Level   *Level   `json:"level,omitempty"`
	Names   *Names   `json:"names,omitempty"`
	Lenient *Lenient `json:"lenient,omitempty"`
}

// Renamed adds a field, and replaces one.
type Renamed struct {
	// +kubebuilder:validation:MaxLength=3
	Name    string        `json:"name,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
}

func (r *Renamed) UnmarshalJSON(data []byte) error {
	type plain Renamed
	wrapper := struct {
		*plain
		OldName string `json:"oldName"`
		Timeout string `json:"timeout"`
	}{plain: (*plain)(r)}
	return codec.Unmarshal(data, &wrapper)
}

func (r Renamed) MarshalJSON() ([]byte, error) {
	type plain Renamed
	data, err := codec.Marshal(struct {
		plain
		Timeout string `json:"timeout"`
	}{plain(r), r.Timeout.String()})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// Strict reads itself through a helper and a decoder.
type Strict struct {
	Size int32 `json:"size,omitempty"`
}

func (s *Strict) UnmarshalJSON(data []byte) error {
	type plain Strict
	return decodeStrictly(data, (*plain)(s))
}

func decodeStrictly(data []byte, into any) error {
	decoder := codec.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Extras keeps the entries that it does not know.
type Extras struct {
	Size int32          `json:"size,omitempty"`
	Rest map[string]any `json:"-"`
}

func (e *Extras) UnmarshalJSON(data []byte) error {
	type plain Extras
	if err := codec.Unmarshal(data, (*plain)(e)); err != nil {
		return fmt.Errorf("cannot read %s: %w", data, err)
	}
	return codec.Unmarshal(data, &e.Rest)
}

// Asks looks up one more key.
type Asks struct {
	Size int32 `json:"size,omitempty"`
}

func (a *Asks) UnmarshalJSON(data []byte) error {
	type plain Asks
	var entries map[string]codec.RawMessage
	if err := codec.Unmarshal(data, &entries); err == nil && entries["count"] != nil {
		a.Size = 1
	}
	return codec.Unmarshal(data, (*plain)(a))
}

// Port is a named scalar that also reads another.
type Port int32

func (p *Port) UnmarshalJSON(data []byte) error {
	if text, err := strconv.Unquote(string(data)); err == nil {
		*p = Port(len(text))
		return nil
	}
	return codec.Unmarshal(data, (*int32)(p))
}

// Wait reads a number or a string.
type Wait struct{ time.Duration }

func (w Wait) MarshalJSON() ([]byte, error) { return codec.Marshal(w.String()) }

func (w *Wait) UnmarshalJSON(data []byte) (err error) {
	var value any
	err = codec.Unmarshal(data, &value)
	switch value := value.(type) {
	case float64:
		w.Duration = time.Duration(value)
	case string:
		w.Duration, err = time.ParseDuration(value)
	}
	return err
}

// Window writes its quotes itself.
type Window struct{ From, To int }

func (w Window) MarshalJSON() ([]byte, error) {
	return []byte(fmt.Sprintf("\"%d-%d\"", w.From, w.To)), nil
}

func (w *Window) UnmarshalJSON(data []byte) error {
	_, err := fmt.Sscanf(string(data[1:len(data)-1]), "%d-%d", &w.From, &w.To)
	return err
}

// Level has only the methods that Kubernetes' clients do not read with.
type Level int

func (l Level) MarshalJSONTo(out *jsontext.Encoder) error {
	return out.WriteToken(jsontext.String(strconv.Itoa(int(l))))
}

func (l *Level) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	return jsonv2.UnmarshalDecode(in, new(string))
}

// Names also reads a single name.
type Names []string

func (n *Names) UnmarshalJSON(data []byte) error {
	var one string
	if codec.Unmarshal(data, &one) == nil {
		*n = Names{one}
		return nil
	}
	return codec.Unmarshal(data, (*[]string)(n))
}

// Lenient puts off a field, so that a fault in it does not stop the rest.
type Lenient struct {
	Inner Strict `json:"inner,omitempty"`
	Fault string `json:"-"`
}

func (l *Lenient) UnmarshalJSON(data []byte) error {
	type plain Lenient
	shadow := struct {
		*plain
		Inner codec.RawMessage `json:"inner"`
	}{plain: (*plain)(l)}
	err := codec.Unmarshal(data, &shadow)
	if len(shadow.Inner) > 0 && decodeStrictly(shadow.Inner, &l.Inner) != nil {
		l.Fault = fmt.Sprintf("cannot read %s", string(shadow.Inner))
	}
	return err
}
