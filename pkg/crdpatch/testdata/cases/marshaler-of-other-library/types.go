// The methods call a Marshal that is not that of encoding/json, so the struct tags say
// nothing of the JSON.
//
// +groupName=marshaler-of-other-library.cases.example
package v1

import (
	"github.com/crdpatch/crdpatch/pkg/crdpatch/testdata/cases/marshaler-of-other-library/snakejson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Policy Policy `json:"policy,omitempty"`
}

type Policy struct{ message Message }

type Message struct {
	MaxRetries int `json:"maxRetries,omitempty"`
}

func (p Policy) MarshalJSON() ([]byte, error) { return snakejson.Marshal(&p.message) }

func (p *Policy) UnmarshalJSON(data []byte) error { return snakejson.Unmarshal(data, &p.message) }
