package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WorkflowTaskSet carries a workflow's HTTP and plugin tasks to its agent, and their results back.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wfts
// +kubebuilder:subresource:status
type WorkflowTaskSet struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	// Work for the agent, written by the controller.
	Spec WorkflowTaskSetSpec `json:"spec"`

	// Results, written by the agent.
	Status WorkflowTaskSetStatus `json:"status,omitzero"`
}

// WorkflowTaskSetList is a list of WorkflowTaskSet objects.
//
// +kubebuilder:object:root=true
type WorkflowTaskSetList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []WorkflowTaskSet `json:"items"`
}

// WorkflowTaskSetSpec lists the work for an agent.
type WorkflowTaskSetSpec struct {
	// Templates to run, by node ID.
	Tasks map[string]Template `json:"tasks,omitempty"`
}

// WorkflowTaskSetStatus lists the results of an agent's work.
type WorkflowTaskSetStatus struct {
	// Results, by node ID.
	Nodes map[string]NodeResult `json:"nodes,omitempty"`
}

// WorkflowTaskResult carries the result of one pod to the controller.
//
// +kubebuilder:object:root=true
type WorkflowTaskResult struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	NodeResult `json:",inline"`
}

// WorkflowTaskResultList is a list of WorkflowTaskResult objects.
//
// +kubebuilder:object:root=true
type WorkflowTaskResultList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []WorkflowTaskResult `json:"items"`
}

// NodeResult is the outcome of one node so far.
type NodeResult struct {
	// State that the node has reached.
	Phase NodePhase `json:"phase,omitempty"`

	// Why the node is in its phase.
	Message string `json:"message,omitempty"`

	// What the node produced.
	Outputs *Outputs `json:"outputs,omitempty"`

	// Work done out of the total, such as 3/10.
	Progress Progress `json:"progress,omitempty"`
}
