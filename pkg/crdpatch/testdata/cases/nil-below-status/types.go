// Nil pointers and slices deep under the status, and in its lists, are accepted. A field
// that Go always writes stays required.
//
// +groupName=nil-below-status.cases.example
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status WidgetStatus `json:"status"`
}

type WidgetStatus struct {
	Runs []*Run     `json:"runs"`
	Rows [][]string `json:"rows"`
}

type Run struct {
	ID     string       `json:"id"`
	Ended  *metav1.Time `json:"ended"`
	Output []byte       `json:"output"`
}
