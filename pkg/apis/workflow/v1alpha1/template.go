package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Template is a unit of work, or an arrangement of other templates.
type Template struct {
	// Name by which steps, tasks and the entrypoint call this template.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9][-a-zA-Z0-9]*$`
	Name string `json:"name,omitempty"`

	// Annotations on the template itself, not on its pod.
	Annotations map[string]string `json:"annotations,omitempty"`

	// Parameters and artifacts that the template takes.
	Inputs Inputs `json:"inputs,omitzero"`

	// Parameters and artifacts that the template produces.
	Outputs Outputs `json:"outputs,omitzero"`

	// Runs one container.
	Container *corev1.Container `json:"container,omitempty"`

	// Runs source code in a container.
	Script *ScriptTemplate `json:"script,omitempty"`

	// Runs several containers in one pod.
	ContainerSet *ContainerSetTemplate `json:"containerSet,omitempty"`

	// Runs groups of steps in order. The steps within a group run in parallel.
	// +kubebuilder:validation:MinItems=1
	Steps []ParallelSteps `json:"steps,omitempty"`

	// Runs tasks in the order of their dependencies.
	DAG *DAGTemplate `json:"dag,omitempty"`

	// Acts on a Kubernetes resource.
	Resource *ResourceTemplate `json:"resource,omitempty"`

	// Pauses until resumed, or for a set time.
	Suspend *SuspendTemplate `json:"suspend,omitempty"`

	// Lists data from a source and transforms it.
	Data *Data `json:"data,omitempty"`

	// Sends an HTTP request.
	HTTP *HTTP `json:"http,omitempty"`

	// Hands the work to an executor plugin. The single key names the plugin, and its value is free-form.
	Plugin *Plugin `json:"plugin,omitempty"`

	// Lets later steps start once the container is ready, and keeps it running for them.
	Daemon *bool `json:"daemon,omitempty"`

	// Most pods that may run at once within this template.
	// +kubebuilder:validation:Minimum=1
	Parallelism *int64 `json:"parallelism,omitempty"`

	// Fails the template at the first failed step or task, without starting the rest.
	FailFast *bool `json:"failFast,omitempty"`

	// Longest time the node may take, including time spent pending, such as 10m.
	Timeout string `json:"timeout,omitempty"`

	// Longest time the pod may stay pending, such as 5m.
	PendingTimeout string `json:"pendingTimeout,omitempty"`

	// Seconds the pod may run before it is killed.
	ActiveDeadlineSeconds *intstr.IntOrString `json:"activeDeadlineSeconds,omitempty"`

	// When and how often to try again after a failure.
	RetryStrategy *RetryStrategy `json:"retryStrategy,omitempty"`

	// Reuses cached outputs instead of running again.
	Memoize *Memoize `json:"memoize,omitempty"`

	// Locks that the template must hold to run.
	Synchronization *Synchronization `json:"synchronization,omitempty"`

	// Metrics to emit for this template.
	Metrics *Metrics `json:"metrics,omitempty"`

	// Storage for logs, and for output artifacts that name none.
	ArchiveLocation *ArtifactLocation `json:"archiveLocation,omitempty"`

	// Labels and annotations to add to the pod.
	Metadata Metadata `json:"metadata,omitzero"`

	// Containers that run to completion before the main one starts.
	InitContainers []UserContainer `json:"initContainers,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Containers that run beside the main one and are stopped when it ends.
	Sidecars []UserContainer `json:"sidecars,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Volumes that this template's containers can mount.
	Volumes []corev1.Volume `json:"volumes,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Service account that the pod runs as.
	// +crdpatch:references=ServiceAccount
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// Whether the pod mounts its service account's token. If false, set executor.serviceAccountName.
	AutomountServiceAccountToken *bool `json:"automountServiceAccountToken,omitempty"`

	// Settings for the pod's executor containers.
	Executor *ExecutorConfig `json:"executor,omitempty"`

	// Pod-level security settings.
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`

	// Strategic merge patch, in JSON or YAML, for the pod's spec.
	PodSpecPatch string `json:"podSpecPatch,omitempty"`

	// Compute resources that the pod's containers share.
	PodResources *corev1.ResourceRequirements `json:"podResources,omitempty"`

	// Dynamically allocated resources, such as devices, that the pod claims.
	// +listType=atomic
	ResourceClaims []corev1.PodResourceClaim `json:"resourceClaims,omitempty"`

	// PriorityClass of the pod.
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// Scheduler that places the pod.
	SchedulerName string `json:"schedulerName,omitempty"`

	// Labels that a node needs to run the pod. Replaces the workflow's selector.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Rules that draw the pod to, or keep it from, nodes and other pods. Replaces the workflow's.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// Node taints that the pod tolerates.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty" patchStrategy:"merge" patchMergeKey:"key"`

	// Entries to add to the pod's hosts file.
	// +listType=atomic
	HostAliases []corev1.HostAlias `json:"hostAliases,omitempty" patchStrategy:"merge" patchMergeKey:"ip"`
}

// Metadata holds labels and annotations for a pod.
type Metadata struct {
	// Labels to add.
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations to add.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// SuspendTemplate pauses a workflow.
type SuspendTemplate struct {
	// How long to pause, in seconds or such as 2m. If unset, until resumed.
	Duration string `json:"duration,omitempty"`
}

// Data describes a query and its processing.
type Data struct {
	// Where the data comes from.
	Source DataSource `json:"source"`

	// Operations to apply to the data, in order.
	Transformation Transformation `json:"transformation"`
}

// DataSource says where data comes from.
type DataSource struct {
	// Lists the files at an artifact location.
	ArtifactPaths *ArtifactPaths `json:"artifactPaths,omitempty"`
}

// ArtifactPaths is an artifact whose files are listed.
type ArtifactPaths struct {
	Artifact `json:",inline"`
}

// Transformation is a series of operations on data.
type Transformation []TransformationStep

// TransformationStep is one operation on data.
type TransformationStep struct {
	// Expression that computes the next value from the variable data.
	Expression string `json:"expression"`
}

// Memoize caches the outputs of a template.
type Memoize struct {
	// Identifies the cache entry. Runs with the same key share their outputs.
	Key string `json:"key"`

	// Where the entries are kept.
	Cache Cache `json:"cache"`

	// Age beyond which an entry is ignored, such as 12h.
	MaxAge string `json:"maxAge"`
}

// Cache says where memoized outputs are kept.
type Cache struct {
	// ConfigMap that holds the entries. Only its name is used: key and optional are deprecated.
	ConfigMap corev1.ConfigMapKeySelector `json:"configMap"`
}
