package v1alpha1

import (
	"encoding/json"
	"fmt"
)

// Item is any JSON value to loop over.
type Item struct {
	// The value, as JSON.
	Value json.RawMessage `json:"-"`
}

// MarshalJSON writes the bare value.
func (i Item) MarshalJSON() ([]byte, error) {
	return json.Marshal(i.Value)
}

// UnmarshalJSON keeps a copy of the value.
func (i *Item) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &i.Value)
}

// Object is a JSON object with any content.
//
// +kubebuilder:validation:Type=object
type Object struct {
	// The object, as JSON.
	Value json.RawMessage `json:"-"`
}

// MarshalJSON writes the bare value.
func (o Object) MarshalJSON() ([]byte, error) {
	return json.Marshal(o.Value)
}

// UnmarshalJSON keeps a copy of the value.
func (o *Object) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &o.Value)
}

// Plugin is an object whose single key names an executor plugin and holds its input.
//
// +kubebuilder:validation:Type=object
// +kubebuilder:validation:MinProperties=1
// +kubebuilder:validation:MaxProperties=1
type Plugin struct {
	// The object, as JSON.
	Value json.RawMessage `json:"-"`
}

// MarshalJSON writes the bare value.
func (p Plugin) MarshalJSON() ([]byte, error) {
	return json.Marshal(p.Value)
}

// UnmarshalJSON keeps a copy of the value.
func (p *Plugin) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &p.Value)
}

// Amount is a number, whole or not.
//
// +kubebuilder:validation:Type=number
type Amount struct {
	// The number, digit for digit.
	Value json.Number `json:"-"`
}

// MarshalJSON writes the bare number.
func (a Amount) MarshalJSON() ([]byte, error) {
	return json.Marshal(a.Value)
}

// UnmarshalJSON reads a bare number.
func (a *Amount) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &a.Value)
}

// AnyString is a value in the form of a string.
//
// +kubebuilder:validation:Type=string
type AnyString string

// UnmarshalJSON also takes a number or a boolean, which YAML makes of an
// unquoted value, and keeps it as it is written.
func (s *AnyString) UnmarshalJSON(data []byte) error {
	var literal json.RawMessage
	if err := json.Unmarshal(data, &literal); err != nil {
		return err
	}
	switch literal[0] {
	case '{', '[':
		return fmt.Errorf("want a string, a number or a boolean, got %.40s", literal)
	case '"', 'n': // encoding/json unquotes a string and ignores null.
		return json.Unmarshal(literal, (*string)(s))
	default:
		*s = AnyString(literal)
		return nil
	}
}
