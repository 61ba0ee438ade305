package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// ScriptTemplate is a container that runs source code.
type ScriptTemplate struct {
	corev1.Container `json:",inline"`

	// Code to run. It is saved to a file whose path is passed to the command.
	Source string `json:"source,omitempty"`
}

// UserContainer is an init container or a sidecar.
type UserContainer struct {
	corev1.Container `json:",inline"`

	// Mounts the main container's volumes here too, at the same paths.
	MirrorVolumeMounts *bool `json:"mirrorVolumeMounts,omitempty"`
}

// ContainerSetTemplate runs several containers in one pod.
type ContainerSetTemplate struct {
	// Containers to run, in parallel unless they have dependencies.
	Containers []ContainerNode `json:"containers" patchStrategy:"merge" patchMergeKey:"name"`

	// Volumes to mount in every container of the set.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`

	// How to rerun a failed command within its container.
	RetryStrategy *ContainerSetRetryStrategy `json:"retryStrategy,omitempty"`
}

// ContainerNode is one container of a set.
type ContainerNode struct {
	corev1.Container `json:",inline"`

	// Containers of the set that must succeed before this one starts.
	Dependencies []string `json:"dependencies,omitempty"`
}

// ContainerSetRetryStrategy reruns the failed commands of a container set.
type ContainerSetRetryStrategy struct {
	// Most times to retry each container.
	Retries intstr.IntOrString `json:"retries"`

	// How long to wait between attempts, such as 5s.
	Duration string `json:"duration,omitempty"`
}
