// +groupName=example.com
package v2

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type Shop struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ShopSpec `json:"spec"`
}

type ShopSpec struct {
	Front  corev1.Container `json:"front"`
	Back   corev1.Container `json:"back"`
	Helper Helper           `json:"helper"`
}

type Helper struct {
	corev1.Container `json:",inline"`
}
