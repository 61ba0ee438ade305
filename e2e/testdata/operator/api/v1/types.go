// Package v1 is a small API as kubebuilder lays one out.
// +kubebuilder:object:generate=true
// +groupName=cache.example.com
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Cache is a pool of cache servers.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   CacheSpec   `json:"spec"`
	Status CacheStatus `json:"status,omitzero"`
}

// CacheSpec is the wanted state of a Cache.
type CacheSpec struct {
	// Number of servers.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:default=1
	Size int32 `json:"size,omitempty"`

	// Compute resources of each server.
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
}

// CacheStatus is the observed state of a Cache.
type CacheStatus struct {
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
