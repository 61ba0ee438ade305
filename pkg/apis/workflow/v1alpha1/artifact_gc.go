package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WorkflowArtifactGCTask lists artifacts to delete, and records how that went.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wfat
// +kubebuilder:subresource:status
type WorkflowArtifactGCTask struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	// Artifacts to delete, written by the controller.
	Spec ArtifactGCSpec `json:"spec"`

	// Results, written by the pod that deletes the artifacts.
	Status ArtifactGCStatus `json:"status,omitzero"`
}

// WorkflowArtifactGCTaskList is a list of WorkflowArtifactGCTask objects.
//
// +kubebuilder:object:root=true
type WorkflowArtifactGCTaskList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []WorkflowArtifactGCTask `json:"items"`
}

// ArtifactGCSpec lists artifacts to delete.
type ArtifactGCSpec struct {
	// Artifacts to delete, by the ID of the node that made them.
	ArtifactsByNode map[string]ArtifactNodeSpec `json:"artifactsByNode,omitempty"`
}

// ArtifactNodeSpec lists the artifacts of one node.
type ArtifactNodeSpec struct {
	// Storage of the artifacts that give only a key.
	ArchiveLocation *ArtifactLocation `json:"archiveLocation,omitempty"`

	// Artifacts to delete, by name.
	Artifacts map[string]Artifact `json:"artifacts,omitempty"`
}

// ArtifactGCStatus reports on the deletion of artifacts.
type ArtifactGCStatus struct {
	// Results, by node ID.
	ArtifactResultsByNode map[string]ArtifactResultNodeStatus `json:"artifactResultsByNode,omitempty"`
}

// ArtifactResultNodeStatus reports on the artifacts of one node.
type ArtifactResultNodeStatus struct {
	// Results, by artifact name.
	ArtifactResults map[string]ArtifactResult `json:"artifactResults,omitempty"`
}

// ArtifactResult is the outcome of deleting one artifact.
type ArtifactResult struct {
	// Name of the artifact.
	Name string `json:"name"`

	// Whether the artifact was deleted.
	Success bool `json:"success,omitempty"`

	// Why the deletion failed.
	Error string `json:"error,omitempty"`
}

// ArtifactGC says when and how artifacts are deleted.
type ArtifactGC struct {
	// When to delete from storage.
	// +kubebuilder:validation:Enum="";OnWorkflowCompletion;OnWorkflowDeletion;Never
	Strategy ArtifactGCStrategy `json:"strategy,omitempty"`

	// Service account of the pod that deletes.
	// +crdpatch:references=ServiceAccount
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// Labels and annotations for the pod that deletes.
	PodMetadata *Metadata `json:"podMetadata,omitempty"`
}

// WorkflowLevelArtifactGC says when and how the artifacts of a whole workflow are deleted.
type WorkflowLevelArtifactGC struct {
	ArtifactGC `json:",inline"`

	// Lets the workflow be deleted even if its artifacts could not be.
	ForceFinalizerRemoval bool `json:"forceFinalizerRemoval,omitempty"`

	// Strategic merge patch, in JSON or YAML, for the pod that deletes.
	PodSpecPatch string `json:"podSpecPatch,omitempty"`
}

// ArtifactGCStrategy names the moment at which artifacts are deleted.
type ArtifactGCStrategy string

// Values of ArtifactGCStrategy.
const (
	ArtifactGCOnWorkflowCompletion ArtifactGCStrategy = "OnWorkflowCompletion"
	ArtifactGCOnWorkflowDeletion   ArtifactGCStrategy = "OnWorkflowDeletion"
	ArtifactGCNever                ArtifactGCStrategy = "Never"
)

// ArtGCStatus tracks the deletion of a workflow's artifacts.
type ArtGCStatus struct {
	// Whether deletion has been started, by strategy.
	StrategiesProcessed map[string]bool `json:"strategiesProcessed,omitempty"`

	// Whether a deleting pod's results have been collected, by pod name.
	PodsRecouped map[string]bool `json:"podsRecouped,omitempty"`

	// True if no artifact of the workflow asks to be deleted.
	NotSpecified bool `json:"notSpecified,omitempty"`
}
