package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Workflow is one run of a set of templates, with its progress.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wf
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.phase`,description="Phase of the workflow"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.status.startedAt`,description="Time since the workflow started"
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,description="Why the workflow is in its phase"
type Workflow struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	// What to run, and how.
	Spec WorkflowSpec `json:"spec"`

	// Progress and results, written by the controller.
	Status WorkflowStatus `json:"status,omitzero"`
}

// WorkflowList is a list of Workflow objects.
//
// +kubebuilder:object:root=true
type WorkflowList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []Workflow `json:"items"`
}

// WorkflowSpec describes what a workflow runs, and how.
type WorkflowSpec struct {
	// Name of the template to run first.
	Entrypoint string `json:"entrypoint,omitempty"`

	// Units of work that the entrypoint, steps and tasks call by name.
	// +kubebuilder:validation:MaxItems=200
	// +kubebuilder:validation:items:XValidation:rule="(has(self.container)?1:0)+(has(self.script)?1:0)+(has(self.dag)?1:0)+(has(self.steps)?1:0)+(has(self.resource)?1:0)+(has(self.suspend)?1:0)+(has(self.containerSet)?1:0)+(has(self.data)?1:0)+(has(self.http)?1:0)+(has(self.plugin)?1:0) <= 1",message="set at most one of container, script, dag, steps, resource, suspend, containerSet, data, http and plugin"
	// +kubebuilder:validation:items:XValidation:rule="!(has(self.steps) || has(self.dag)) || !has(self.timeout) || self.timeout == ''",message="timeout cannot be set on a steps or dag template"
	// +kubebuilder:validation:items:XValidation:rule="!(has(self.steps) || has(self.dag)) || !has(self.activeDeadlineSeconds)",message="activeDeadlineSeconds cannot be set on a steps or dag template"
	// +crdpatch:mergeKey=name
	Templates []Template `json:"templates,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Values for the fields that a template leaves unset.
	TemplateDefaults *Template `json:"templateDefaults,omitempty"`

	// Workflow template to take the spec from. Fields set here override it.
	WorkflowTemplateRef *WorkflowTemplateRef `json:"workflowTemplateRef,omitempty"`

	// Parameters and artifacts for the entrypoint. Every template can read them.
	Arguments Arguments `json:"arguments,omitzero"`

	// Name of the template to run at the end, whatever the outcome.
	OnExit string `json:"onExit,omitempty"`

	// Templates to run when a condition on the workflow comes true, by hook name.
	Hooks LifecycleHooks `json:"hooks,omitempty"`

	// Labels and annotations to add to the workflow itself.
	WorkflowMetadata *WorkflowMetadata `json:"workflowMetadata,omitempty"`

	// Keeps new steps from starting while true.
	Suspend *bool `json:"suspend,omitempty"`

	// Ends the workflow early: Stop runs the exit handlers, Terminate skips them.
	Shutdown ShutdownStrategy `json:"shutdown,omitempty"`

	// Seconds from its start after which the workflow is terminated.
	ActiveDeadlineSeconds *int64 `json:"activeDeadlineSeconds,omitempty"`

	// Most pods that this workflow may run at once.
	// +kubebuilder:validation:Minimum=1
	Parallelism *int64 `json:"parallelism,omitempty"`

	// Rank among workflows that wait for their turn. Higher goes first.
	Priority *int32 `json:"priority,omitempty"`

	// Retry settings for the templates that have none.
	RetryStrategy *RetryStrategy `json:"retryStrategy,omitempty"`

	// Locks that the workflow must hold to run.
	Synchronization *Synchronization `json:"synchronization,omitempty"`

	// Metrics to emit for the workflow.
	Metrics *Metrics `json:"metrics,omitempty"`

	// Service account that the pods run as.
	// +crdpatch:references=ServiceAccount
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// Whether pods mount their service account's token. If false, set executor.serviceAccountName.
	AutomountServiceAccountToken *bool `json:"automountServiceAccountToken,omitempty"`

	// Settings for the executor containers in every pod.
	Executor *ExecutorConfig `json:"executor,omitempty"`

	// Plugins that run this workflow's plugin templates.
	ExecutorPlugins []ExecutorPlugin `json:"executorPlugins,omitempty"`

	// Pod-level security settings for every pod.
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`

	// Secrets with the credentials to pull images.
	// +crdpatch:references=Secret
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Labels and annotations to add to every pod.
	PodMetadata *Metadata `json:"podMetadata,omitempty"`

	// Strategic merge patch, in JSON or YAML, for the spec of every pod.
	PodSpecPatch string `json:"podSpecPatch,omitempty"`

	// Compute resources that the containers of each pod share.
	PodResources *corev1.ResourceRequirements `json:"podResources,omitempty"`

	// Dynamically allocated resources, such as devices, that each pod claims.
	// +listType=atomic
	ResourceClaims []corev1.PodResourceClaim `json:"resourceClaims,omitempty"`

	// Disruption budget to keep while the workflow runs. With no selector it covers all the workflow's pods.
	PodDisruptionBudget *policyv1.PodDisruptionBudgetSpec `json:"podDisruptionBudget,omitempty"`

	// PriorityClass of the pods.
	PodPriorityClassName string `json:"podPriorityClassName,omitempty"`

	// Scheduler that places the pods.
	SchedulerName string `json:"schedulerName,omitempty"`

	// Labels that a node needs to run the pods.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Rules that draw the pods to, or keep them from, nodes and other pods.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// Node taints that the pods tolerate.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty" patchStrategy:"merge" patchMergeKey:"key"`

	// Runs the pods in their node's network namespace.
	HostNetwork *bool `json:"hostNetwork,omitempty"`

	// Entries to add to the hosts file of every pod.
	// +listType=atomic
	HostAliases []corev1.HostAlias `json:"hostAliases,omitempty" patchStrategy:"merge" patchMergeKey:"ip"`

	// How the pods resolve names. Defaults to ClusterFirst.
	DNSPolicy corev1.DNSPolicy `json:"dnsPolicy,omitempty"`

	// Resolver settings to add to those from dnsPolicy.
	DNSConfig *corev1.PodDNSConfig `json:"dnsConfig,omitempty"`

	// Volumes that any template can mount.
	Volumes []corev1.Volume `json:"volumes,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Claims to create when the workflow starts, which any template can mount by name.
	VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates,omitempty"`

	// ConfigMap entry that says where artifacts are stored by default.
	ArtifactRepositoryRef *ArtifactRepositoryRef `json:"artifactRepositoryRef,omitempty"`

	// Saves container logs as artifacts.
	ArchiveLogs *bool `json:"archiveLogs,omitempty"`

	// When to delete the finished workflow.
	TTLStrategy *TTLStrategy `json:"ttlStrategy,omitempty"`

	// When to delete finished pods.
	PodGC *PodGC `json:"podGC,omitempty"`

	// When to delete the claims made from volumeClaimTemplates.
	VolumeClaimGC *VolumeClaimGC `json:"volumeClaimGC,omitempty"`

	// When and how to delete output artifacts, unless an artifact says otherwise.
	ArtifactGC *WorkflowLevelArtifactGC `json:"artifactGC,omitempty"`
}

// WorkflowTemplateRef names a WorkflowTemplate or a ClusterWorkflowTemplate.
type WorkflowTemplateRef struct {
	// Name of the workflow template.
	Name string `json:"name,omitempty"`

	// Looks for a ClusterWorkflowTemplate instead of a WorkflowTemplate.
	ClusterScope bool `json:"clusterScope,omitempty"`
}

// WorkflowMetadata holds labels and annotations for a workflow.
type WorkflowMetadata struct {
	// Labels with fixed values.
	Labels map[string]string `json:"labels,omitempty"`

	// Labels with computed values.
	LabelsFrom map[string]LabelValueFrom `json:"labelsFrom,omitempty"`

	// Annotations to add.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// LabelValueFrom computes the value of a label.
type LabelValueFrom struct {
	// Expression that yields the value.
	Expression string `json:"expression"`
}

// ShutdownStrategy says how a workflow is ended early.
type ShutdownStrategy string

// Values of ShutdownStrategy.
const (
	ShutdownStop      ShutdownStrategy = "Stop"
	ShutdownTerminate ShutdownStrategy = "Terminate"
)
