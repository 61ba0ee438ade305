// Wrappers around free-form values are free-form, whether they embed one, write one field
// or return its bytes. A null inside is data.
//
// +groupName=free-form-wrappers.cases.example
package v1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Embedded *Embedded `json:"embedded,omitempty"`
	Bytes    *Bytes    `json:"bytes,omitempty"`
	Manifest *Manifest `json:"manifest,omitempty"`
	Values   []Boxed   `json:"values,omitempty"`
	Required any       `json:"required"`
}

type Embedded struct{ json.RawMessage }

type Manifest struct{ unstructured.Unstructured }

type Bytes struct{ raw []byte }

func (b Bytes) MarshalJSON() ([]byte, error) {
	if b.raw == nil {
		return []byte("null"), nil
	}
	return b.raw, nil
}

type Boxed struct {
	Value any `json:"-"`
}

func (b *Boxed) MarshalJSON() ([]byte, error) { return json.Marshal(&b.Value) }
