package v1alpha1

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// ParallelSteps is a group of steps that start together.
type ParallelSteps struct {
	// Steps of the group.
	Steps []WorkflowStep `json:"steps"`
}

// MarshalJSON writes the group as a bare list.
func (p ParallelSteps) MarshalJSON() ([]byte, error) {
	return json.Marshal(p.Steps)
}

// UnmarshalJSON reads the group from a bare list.
func (p *ParallelSteps) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &p.Steps)
}

// WorkflowStep is one call of a template in a group of steps.
type WorkflowStep struct {
	// Name by which later steps refer to this one.
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9][-a-zA-Z0-9]*$`
	Name string `json:"name,omitempty"`

	// Name of the template to run.
	Template string `json:"template,omitempty"`

	// Template to run from a workflow template.
	TemplateRef *TemplateRef `json:"templateRef,omitempty"`

	// Template to run, written in place.
	Inline *Template `json:"inline,omitempty"`

	// Values for the template's inputs.
	Arguments Arguments `json:"arguments,omitzero"`

	// Condition that must be true, or the step is skipped.
	When string `json:"when,omitempty"`

	// Runs the step once for each of these values.
	WithItems []Item `json:"withItems,omitempty"`

	// Runs the step once for each element of this JSON list.
	WithParam string `json:"withParam,omitempty"`

	// Runs the step once for each number in a range.
	WithSequence *Sequence `json:"withSequence,omitempty"`

	// Outcomes of this step that do not stop the workflow.
	ContinueOn *ContinueOn `json:"continueOn,omitempty"`

	// Name of the template to run after this step, whatever the outcome.
	OnExit string `json:"onExit,omitempty"`

	// Templates to run when a condition on this step comes true, by hook name.
	Hooks LifecycleHooks `json:"hooks,omitempty"`
}

// TemplateRef names a template within a workflow template.
type TemplateRef struct {
	// Name of the workflow template.
	Name string `json:"name,omitempty"`

	// Name of the template within it.
	Template string `json:"template,omitempty"`

	// Looks for a ClusterWorkflowTemplate instead of a WorkflowTemplate.
	ClusterScope bool `json:"clusterScope,omitempty"`
}

// Sequence is a range of numbers to loop over.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.count) && has(self.end))",message="set count or end, not both"
type Sequence struct {
	// First number. Defaults to 0.
	Start *intstr.IntOrString `json:"start,omitempty"`

	// Last number, inclusive. Excludes count.
	End *intstr.IntOrString `json:"end,omitempty"`

	// How many numbers. Excludes end.
	Count *intstr.IntOrString `json:"count,omitempty"`

	// Printf format for each number, such as %03d.
	Format string `json:"format,omitempty"`
}

// ContinueOn lists the bad outcomes that a workflow tolerates.
type ContinueOn struct {
	// Carries on after a failure, such as a non-zero exit code.
	Failed bool `json:"failed,omitempty"`

	// Carries on after an error, such as a deleted pod.
	Error bool `json:"error,omitempty"`
}

// LifecycleHooks maps names to hooks. The hook named exit runs at the end.
type LifecycleHooks map[string]LifecycleHook

// LifecycleHook runs a template when a condition comes true.
type LifecycleHook struct {
	// Condition that triggers the hook.
	Expression string `json:"expression,omitempty"`

	// Name of the template to run.
	Template string `json:"template,omitempty"`

	// Template to run from a workflow template.
	TemplateRef *TemplateRef `json:"templateRef,omitempty"`

	// Values for the template's inputs.
	Arguments Arguments `json:"arguments,omitzero"`
}
