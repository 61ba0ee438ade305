// ObjectMeta under another name, behind an alias and in a map keeps all its fields and
// refuses typos.
//
// +groupName=metadata-everywhere.cases.example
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
	PodMeta *Meta                        `json:"podMeta,omitempty"`
	ByName  map[string]metav1.ObjectMeta `json:"byName,omitempty"`
}

type Meta = metav1.ObjectMeta
