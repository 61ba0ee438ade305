package v1alpha1

// DAGTemplate is a graph of tasks that depend on each other.
type DAGTemplate struct {
	// Tasks of the graph. Each starts once its dependencies allow.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=200
	Tasks []DAGTask `json:"tasks" patchStrategy:"merge" patchMergeKey:"name"`

	// Space-separated names of the tasks to run, with their dependencies. Defaults to all.
	Target string `json:"target,omitempty"`

	// Starts no more tasks once one has failed. Defaults to true.
	FailFast *bool `json:"failFast,omitempty"`
}

// DAGTask is one call of a template in a graph.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.depends) && has(self.dependencies))",message="set depends or dependencies, not both"
// +kubebuilder:validation:XValidation:rule="!(has(self.depends) && has(self.continueOn))",message="continueOn cannot be set with depends; name the outcome in depends, such as build.Failed"
// +kubebuilder:validation:XValidation:rule="!(has(self.depends) || has(self.dependencies)) || self.name >= 'A'",message="with depends or dependencies, name must start with a letter, not a digit"
type DAGTask struct {
	// Name by which other tasks refer to this one.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9][-a-zA-Z0-9]*$`
	Name string `json:"name"`

	// Name of the template to run.
	Template string `json:"template,omitempty"`

	// Template to run from a workflow template.
	TemplateRef *TemplateRef `json:"templateRef,omitempty"`

	// Template to run, written in place.
	Inline *Template `json:"inline,omitempty"`

	// Values for the template's inputs.
	Arguments Arguments `json:"arguments,omitzero"`

	// Outcomes of other tasks to wait for, such as "a && b.Failed". Excludes dependencies and continueOn.
	Depends string `json:"depends,omitempty"`

	// Tasks that must succeed before this one starts.
	Dependencies []string `json:"dependencies,omitempty"`

	// Condition that must be true, or the task is skipped.
	When string `json:"when,omitempty"`

	// Runs the task once for each of these values.
	WithItems []Item `json:"withItems,omitempty"`

	// Runs the task once for each element of this JSON list.
	WithParam string `json:"withParam,omitempty"`

	// Runs the task once for each number in a range.
	WithSequence *Sequence `json:"withSequence,omitempty"`

	// Outcomes of this task that do not stop its dependents.
	ContinueOn *ContinueOn `json:"continueOn,omitempty"`

	// Name of the template to run after this task, whatever the outcome.
	OnExit string `json:"onExit,omitempty"`

	// Templates to run when a condition on this task comes true, by hook name.
	Hooks LifecycleHooks `json:"hooks,omitempty"`
}
