package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TTLStrategy says how long a finished workflow is kept.
type TTLStrategy struct {
	// Seconds to keep the workflow after it ends, whatever the outcome.
	SecondsAfterCompletion *int32 `json:"secondsAfterCompletion,omitempty"`

	// Seconds to keep the workflow after it succeeds.
	SecondsAfterSuccess *int32 `json:"secondsAfterSuccess,omitempty"`

	// Seconds to keep the workflow after it fails.
	SecondsAfterFailure *int32 `json:"secondsAfterFailure,omitempty"`
}

// PodGC says when finished pods are deleted.
type PodGC struct {
	// When to delete pods. They are kept if this is empty.
	Strategy PodGCStrategy `json:"strategy,omitempty"`

	// Limits deletion to the pods that match.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`

	// How long to wait before deleting a pod, such as 30s.
	DeleteDelayDuration string `json:"deleteDelayDuration,omitempty"`
}

// PodGCStrategy names the moment at which pods are deleted.
//
// +kubebuilder:validation:Enum="";OnPodCompletion;OnPodSuccess;OnWorkflowCompletion;OnWorkflowSuccess
type PodGCStrategy string

// Values of PodGCStrategy.
const (
	PodGCOnPodCompletion      PodGCStrategy = "OnPodCompletion"
	PodGCOnPodSuccess         PodGCStrategy = "OnPodSuccess"
	PodGCOnWorkflowCompletion PodGCStrategy = "OnWorkflowCompletion"
	PodGCOnWorkflowSuccess    PodGCStrategy = "OnWorkflowSuccess"
)

// VolumeClaimGC says when a workflow's volume claims are deleted.
type VolumeClaimGC struct {
	// When to delete the claims: OnWorkflowCompletion or OnWorkflowSuccess.
	Strategy VolumeClaimGCStrategy `json:"strategy,omitempty"`
}

// VolumeClaimGCStrategy names the moment at which volume claims are deleted.
type VolumeClaimGCStrategy string

// Values of VolumeClaimGCStrategy.
const (
	VolumeClaimGCOnWorkflowCompletion VolumeClaimGCStrategy = "OnWorkflowCompletion"
	VolumeClaimGCOnWorkflowSuccess    VolumeClaimGCStrategy = "OnWorkflowSuccess"
)
