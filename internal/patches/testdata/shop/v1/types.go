// +groupName=example.com
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:storageversion
type Shop struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ShopSpec `json:"spec"`
}

type ShopSpec struct {
	Front  corev1.Container `json:"front"`
	Back   corev1.Container `json:"back"`
	Aisles []Aisle          `json:"aisles,omitempty"`
	Music  Volume           `json:"music,omitempty"`
	Disk   *corev1.Volume   `json:"disk,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="self.name != 'x'"
type Aisle struct {
	// +kubebuilder:validation:MinLength=1
	Name   string  `json:"name"`
	Aisles []Aisle `json:"aisles,omitempty"`
}

type Volume int
