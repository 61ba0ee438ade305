// A map and a slice each hold themselves, with no struct between. Their shape is checked
// near the top, and anything deeper is kept.
//
// +groupName=recursive-named-collections.cases.example
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Tree Tree `json:"tree,omitempty"`
	Nest Nest `json:"nest,omitempty"`
}

type Tree map[string]Tree

type Nest []Nest
