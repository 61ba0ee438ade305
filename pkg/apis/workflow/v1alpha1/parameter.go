package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Arguments holds the values passed to a template or workflow.
type Arguments struct {
	// Parameters to pass.
	Parameters []Parameter `json:"parameters,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Artifacts to pass.
	Artifacts Artifacts `json:"artifacts,omitempty" patchStrategy:"merge" patchMergeKey:"name"`
}

// Inputs holds what a template takes.
type Inputs struct {
	// Parameters that the template takes.
	// +kubebuilder:validation:MaxItems=500
	Parameters []Parameter `json:"parameters,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Files to fetch before the template runs.
	Artifacts Artifacts `json:"artifacts,omitempty" patchStrategy:"merge" patchMergeKey:"name"`
}

// Outputs holds what a template produces.
type Outputs struct {
	// Values that later steps can read.
	Parameters []Parameter `json:"parameters,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Files to save after the template runs.
	Artifacts Artifacts `json:"artifacts,omitempty" patchStrategy:"merge" patchMergeKey:"name"`

	// Standard output of a script or container, or the body of an HTTP response.
	Result *string `json:"result,omitempty"`

	// Exit code of the main container.
	ExitCode *string `json:"exitCode,omitempty"`
}

// Parameter is a named string.
type Parameter struct {
	// Name of the parameter.
	// +kubebuilder:validation:Pattern=`^[-a-zA-Z0-9_]+$`
	Name string `json:"name"`

	// Value of the parameter.
	Value *AnyString `json:"value,omitempty"`

	// Where to read the value from.
	ValueFrom *ValueFrom `json:"valueFrom,omitempty"`

	// Value of an input that is given no argument.
	Default *AnyString `json:"default,omitempty"`

	// Values that a user may choose from.
	// +kubebuilder:validation:MinItems=1
	Enum []AnyString `json:"enum,omitempty"`

	// What the parameter is for.
	Description *AnyString `json:"description,omitempty"`

	// Also exports an output under this name in workflow.outputs.parameters.
	GlobalName string `json:"globalName,omitempty"`
}

// ValueFrom says where the value of a parameter comes from.
type ValueFrom struct {
	// File in the container that holds the value.
	Path string `json:"path,omitempty"`

	// Output parameter of a step or task to copy.
	Parameter string `json:"parameter,omitempty"`

	// Expression that yields the value.
	Expression string `json:"expression,omitempty"`

	// ConfigMap key that holds the value.
	ConfigMapKeyRef *corev1.ConfigMapKeySelector `json:"configMapKeyRef,omitempty"`

	// JSONPath into the resource of a resource template.
	JSONPath string `json:"jsonPath,omitempty"`

	// jq filter on the resource of a resource template.
	JQFilter string `json:"jqFilter,omitempty"`

	// Expression on the event that started the workflow.
	Event string `json:"event,omitempty"`

	// Waits for a user to supply the value when set to {}.
	Supplied *SuppliedValueFrom `json:"supplied,omitempty"`

	// Value to use if the source cannot be read.
	Default *AnyString `json:"default,omitempty"`
}

// SuppliedValueFrom marks a value that a user gives while the workflow is suspended.
type SuppliedValueFrom struct{}
