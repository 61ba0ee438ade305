package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WorkflowStatus reports the progress and results of a workflow.
type WorkflowStatus struct {
	// State of the workflow: Pending, Running, Succeeded, Failed or Error.
	Phase WorkflowPhase `json:"phase,omitempty"`

	// Why the workflow is in its phase.
	Message string `json:"message,omitempty"`

	// Further observations, such as errors in the spec.
	Conditions Conditions `json:"conditions,omitempty"`

	// When the workflow started.
	StartedAt metav1.Time `json:"startedAt,omitzero"`

	// When the workflow ended.
	FinishedAt metav1.Time `json:"finishedAt,omitzero"`

	// Expected run time in seconds, from earlier runs.
	EstimatedDuration EstimatedDuration `json:"estimatedDuration,omitempty"`

	// Work done out of the total, such as 3/10.
	Progress Progress `json:"progress,omitempty"`

	// Resource use of all pods, in seconds by resource name.
	ResourcesDuration ResourcesDuration `json:"resourcesDuration,omitempty"`

	// Parameters and artifacts exported with a globalName.
	Outputs *Outputs `json:"outputs,omitempty"`

	// State of every step, task and group, by node ID.
	Nodes Nodes `json:"nodes,omitempty"`

	// The nodes in gzip and base64, when they are too large for nodes.
	CompressedNodes string `json:"compressedNodes,omitempty"`

	// Version of the nodes in the database, when they are kept there.
	OffloadNodeStatusVersion string `json:"offloadNodeStatusVersion,omitempty"`

	// Copies of the referenced templates, as they were when first used.
	StoredTemplates map[string]Template `json:"storedTemplates,omitempty"`

	// The spec, merged with the workflow template that it refers to.
	StoredWorkflowTemplateSpec *WorkflowSpec `json:"storedWorkflowTemplateSpec,omitempty"`

	// Volumes for the claims made from volumeClaimTemplates.
	PersistentVolumeClaims []corev1.Volume `json:"persistentVolumeClaims,omitempty"`

	// Locks held or waited for.
	Synchronization *SynchronizationStatus `json:"synchronization,omitempty"`

	// Artifact repository in use.
	ArtifactRepositoryRef *ArtifactRepositoryRefStatus `json:"artifactRepositoryRef,omitempty"`

	// How far the deletion of artifacts has come.
	ArtifactGCStatus *ArtGCStatus `json:"artifactGCStatus,omitempty"`

	// Whether a pod has reported all its outputs, by task result name.
	TaskResultsCompletionStatus map[string]bool `json:"taskResultsCompletionStatus,omitempty"`
}

// WorkflowPhase is the state of a workflow.
type WorkflowPhase string

// Values of WorkflowPhase.
const (
	WorkflowPending   WorkflowPhase = "Pending"
	WorkflowRunning   WorkflowPhase = "Running"
	WorkflowSucceeded WorkflowPhase = "Succeeded"
	WorkflowFailed    WorkflowPhase = "Failed"
	WorkflowError     WorkflowPhase = "Error"
)

// Conditions is a list of observations.
type Conditions []Condition

// Condition is one observation about a resource.
type Condition struct {
	// What was observed.
	Type ConditionType `json:"type,omitempty"`

	// Whether it holds: True, False or Unknown.
	Status metav1.ConditionStatus `json:"status,omitempty"`

	// Details of the observation.
	Message string `json:"message,omitempty"`
}

// ConditionType names an observation.
type ConditionType string

// EstimatedDuration is an expected run time in seconds.
type EstimatedDuration int64

// Progress is the work done out of the total, such as 3/10.
type Progress string

// ResourcesDuration maps resource names to their use.
type ResourcesDuration map[string]ResourceDuration

// ResourceDuration is the use of a resource, in seconds of its base amount.
type ResourceDuration int64

// Nodes maps node IDs to their state.
type Nodes map[string]NodeStatus

// NodeStatus is the state of one step, task or group.
type NodeStatus struct {
	// Identifies the node within the workflow.
	ID string `json:"id"`

	// Full name of the node, with its ancestors.
	Name string `json:"name"`

	// Short name to show.
	DisplayName string `json:"displayName,omitempty"`

	// Kind of node, such as Pod, Steps, DAG or Retry.
	Type NodeType `json:"type"`

	// State of the node, such as Running, Succeeded or Failed.
	Phase NodePhase `json:"phase,omitempty"`

	// Why the node is in its phase.
	Message string `json:"message,omitempty"`

	// Name of the template that the node runs.
	TemplateName string `json:"templateName,omitempty"`

	// Template that the node runs from a workflow template.
	TemplateRef *TemplateRef `json:"templateRef,omitempty"`

	// Resource in which the template's name was looked up.
	TemplateScope string `json:"templateScope,omitempty"`

	// ID of the steps or DAG node that contains this one.
	BoundaryID string `json:"boundaryID,omitempty"`

	// IDs of the nodes that follow from this one.
	Children []string `json:"children,omitempty"`

	// IDs of the last nodes within this one, which later nodes follow from.
	OutboundNodes []string `json:"outboundNodes,omitempty"`

	// When the node started.
	StartedAt metav1.Time `json:"startedAt,omitzero"`

	// When the node ended.
	FinishedAt metav1.Time `json:"finishedAt,omitzero"`

	// Expected run time in seconds, from earlier runs.
	EstimatedDuration EstimatedDuration `json:"estimatedDuration,omitempty"`

	// Work done out of the total, such as 3/10.
	Progress Progress `json:"progress,omitempty"`

	// Resource use, in seconds by resource name.
	ResourcesDuration ResourcesDuration `json:"resourcesDuration,omitempty"`

	// What the node was given.
	Inputs *Inputs `json:"inputs,omitempty"`

	// What the node produced.
	Outputs *Outputs `json:"outputs,omitempty"`

	// Cluster node that ran the pod.
	HostNodeName string `json:"hostNodeName,omitempty"`

	// IP address of a daemon's pod.
	PodIP string `json:"podIP,omitempty"`

	// True while the node runs as a daemon.
	Daemoned *bool `json:"daemoned,omitempty"`

	// How often the pod was replaced after an infrastructure failure.
	FailedPodRestarts int32 `json:"failedPodRestarts,omitempty"`

	// UID of the failed pod that is being replaced.
	RestartingPodUID string `json:"restartingPodUID,omitempty"`

	// Whether the controller has collected the pod's outputs.
	TaskResultSynced *bool `json:"taskResultSynced,omitempty"`

	// Why the node was created.
	NodeFlag *NodeFlag `json:"nodeFlag,omitempty"`

	// Outcome of the cache lookup.
	MemoizationStatus *MemoizationStatus `json:"memoizationStatus,omitempty"`

	// Lock that the node waits for.
	SynchronizationStatus *NodeSynchronizationStatus `json:"synchronizationStatus,omitempty"`
}

// NodeType is the kind of work that a node stands for.
type NodeType string

// NodePhase is the state of a node.
type NodePhase string

// Values of NodePhase.
const (
	NodePending   NodePhase = "Pending"
	NodeRunning   NodePhase = "Running"
	NodeSucceeded NodePhase = "Succeeded"
	NodeSkipped   NodePhase = "Skipped"
	NodeFailed    NodePhase = "Failed"
	NodeError     NodePhase = "Error"
	NodeOmitted   NodePhase = "Omitted"
)

// NodeFlag says why a node was created.
type NodeFlag struct {
	// True if a hook or exit handler created the node.
	Hooked bool `json:"hooked,omitempty"`

	// True if the node is an attempt under a retry strategy.
	Retried bool `json:"retried,omitempty"`
}

// MemoizationStatus is the outcome of a cache lookup.
type MemoizationStatus struct {
	// True if the outputs came from the cache.
	Hit bool `json:"hit"`

	// Key that was looked up.
	Key string `json:"key"`

	// Name of the cache.
	CacheName string `json:"cacheName"`
}
