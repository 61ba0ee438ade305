package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WorkflowTemplate is a reusable workflow definition for one namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wftmpl
type WorkflowTemplate struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	// Templates and settings that workflows can refer to.
	Spec WorkflowSpec `json:"spec"`
}

// WorkflowTemplateList is a list of WorkflowTemplate objects.
//
// +kubebuilder:object:root=true
type WorkflowTemplateList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []WorkflowTemplate `json:"items"`
}

// ClusterWorkflowTemplate is a reusable workflow definition for all namespaces.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=clusterwftmpl;cwft
type ClusterWorkflowTemplate struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	// Templates and settings that workflows can refer to.
	Spec WorkflowSpec `json:"spec"`
}

// ClusterWorkflowTemplateList is a list of ClusterWorkflowTemplate objects.
//
// +kubebuilder:object:root=true
type ClusterWorkflowTemplateList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []ClusterWorkflowTemplate `json:"items"`
}
