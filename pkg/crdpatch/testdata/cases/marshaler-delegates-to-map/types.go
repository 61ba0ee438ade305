// MarshalJSON writes one unexported map, or hands over to one field's own method. The
// schema is that field's.
//
// +groupName=marshaler-delegates-to-map.cases.example
package v1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Quotas *Quotas `json:"quotas,omitempty"`
	Wait   *Wait   `json:"wait,omitempty"`
}

type Quotas struct {
	byTeam map[string]int8
}

func (q Quotas) MarshalJSON() ([]byte, error) { return json.Marshal(q.byTeam) }

type Wait struct {
	For metav1.Duration
}

func (w Wait) MarshalJSON() ([]byte, error) { return w.For.MarshalJSON() }
