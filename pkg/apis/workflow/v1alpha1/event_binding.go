package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WorkflowEventBinding starts a workflow when a matching event arrives.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wfeb
type WorkflowEventBinding struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	// Which events to act on, and what to start.
	Spec WorkflowEventBindingSpec `json:"spec"`
}

// WorkflowEventBindingList is a list of WorkflowEventBinding objects.
//
// +kubebuilder:object:root=true
type WorkflowEventBindingList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []WorkflowEventBinding `json:"items"`
}

// WorkflowEventBindingSpec ties events to a workflow template.
type WorkflowEventBindingSpec struct {
	// Which events to act on.
	Event Event `json:"event"`

	// Workflow to start for each matching event.
	Submit *Submit `json:"submit,omitempty"`
}

// Event selects incoming events.
type Event struct {
	// Expression on the event's payload, metadata and discriminator that must be true.
	Selector string `json:"selector"`
}

// Submit describes the workflow that an event starts.
type Submit struct {
	// Workflow template to run.
	WorkflowTemplateRef WorkflowTemplateRef `json:"workflowTemplateRef"`

	// Name, labels and annotations of the new workflow.
	Metadata metav1.ObjectMeta `json:"metadata,omitzero"`

	// Arguments of the new workflow. Parameters can read the event with valueFrom.event.
	Arguments *Arguments `json:"arguments,omitempty"`
}
