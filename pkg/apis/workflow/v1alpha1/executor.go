package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ExecutorConfig configures the containers that manage a pod's inputs and outputs.
type ExecutorConfig struct {
	// Service account that the executor uses.
	// +crdpatch:references=ServiceAccount
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
}

// ExecutorPlugin is a server that runs plugin templates.
type ExecutorPlugin struct {
	// Name and other metadata of the plugin.
	Metadata metav1.ObjectMeta `json:"metadata"`

	// How to run the plugin.
	Spec ExecutorPluginSpec `json:"spec"`
}

// ExecutorPluginSpec says how a plugin runs.
type ExecutorPluginSpec struct {
	// Sidecar to add to the workflow's agent pod.
	Sidecar ExecutorPluginSidecar `json:"sidecar"`
}

// ExecutorPluginSidecar is the container of a plugin.
type ExecutorPluginSidecar struct {
	// Container that serves the plugin's requests.
	Container corev1.Container `json:"container"`

	// Mounts the token of the plugin's own service account.
	AutomountServiceAccountToken bool `json:"automountServiceAccountToken,omitempty"`
}
