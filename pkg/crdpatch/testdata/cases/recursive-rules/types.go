// Rules on a recursive type read its children and its old value. They hold where the
// author put them, and are dropped only from the copies in which they cannot work.
//
// +groupName=recursive-rules.cases.example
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
	Root Branch `json:"root"`
}

// +kubebuilder:validation:XValidation:rule="!has(self.branches) || self.branches.all(b, b.size <= self.size)"
type Branch struct {
	Size int32 `json:"size"`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	Sealed bool `json:"sealed,omitempty"`
	// +kubebuilder:validation:MaxItems=8
	Branches []Branch `json:"branches,omitempty"`
}
