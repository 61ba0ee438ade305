// Each +crdpatch: marker changes the schema of its field or type.
//
// +groupName=patch-markers.cases.example
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	// +crdpatch:optional=name
	// +crdpatch:required=image
	Main *corev1.Container `json:"main,omitempty"`
	// +crdpatch:open
	Free *Strict `json:"free,omitempty"`
	// +crdpatch:relax
	Relaxed *Strict `json:"relaxed,omitempty"`
	// +crdpatch:dropRules
	Unruled *Strict `json:"unruled,omitempty"`
	// +crdpatch:remove
	Gone chan int `json:"gone"`
	// +crdpatch:set={maxItems: 1}
	Few []string `json:"few,omitempty"`
	// +crdpatch:depth=0
	Chain *Link `json:"chain,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="self.count != 7"
type Strict struct {
	// +kubebuilder:validation:Minimum=5
	Count int8 `json:"count"`
}

type Link struct {
	Next *Link `json:"next,omitempty"`
}
