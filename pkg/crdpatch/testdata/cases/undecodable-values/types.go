// Each value that Go cannot decode is refused: small integers out of range, a float32 that
// overflows, a map key that is no number, and a quoted integer that is too large.
//
// +groupName=undecodable-values.cases.example
package v1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Small  int8             `json:"small,omitempty"`
	Port   uint16           `json:"port,omitempty"`
	Scale  float32          `json:"scale,omitempty"`
	ByCode map[uint8]string `json:"byCode,omitempty"`
	Quoted int16            `json:"quoted,omitempty,string"`
	Flag   bool             `json:"flag,omitempty,string"`
	At     *time.Time       `json:"at,omitempty"`
	Wait   *metav1.Duration `json:"wait,omitempty"`
	// +kubebuilder:validation:Maximum=9223372036854775807
	Large int64 `json:"large,omitempty"`
}
