package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CronWorkflow starts workflows on a schedule.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=cwf;cronwf
type CronWorkflow struct {
	metav1.TypeMeta `json:",inline"`

	// Name, labels and other object metadata.
	metav1.ObjectMeta `json:"metadata"`

	// What to run, and when.
	Spec CronWorkflowSpec `json:"spec"`

	// Current and past runs, written by the controller.
	Status CronWorkflowStatus `json:"status,omitzero"`
}

// CronWorkflowList is a list of CronWorkflow objects.
//
// +kubebuilder:object:root=true
type CronWorkflowList struct {
	metav1.TypeMeta `json:",inline"`

	// Resource version and paging of the list.
	metav1.ListMeta `json:"metadata,omitzero"`

	// Objects in the list.
	Items []CronWorkflow `json:"items"`
}

// CronWorkflowSpec describes a workflow and its schedule.
//
// +kubebuilder:validation:XValidation:rule="has(self.schedules) || (has(self.schedule) && size(self.schedule) > 0)",message="set schedules, or the deprecated schedule"
type CronWorkflowSpec struct {
	// Spec of each workflow that is started.
	WorkflowSpec WorkflowSpec `json:"workflowSpec"`

	// Metadata of each workflow that is started.
	WorkflowMetadata *metav1.ObjectMeta `json:"workflowMetadata,omitempty"`

	// When to run, as five-field cron expressions or shorthands such as @daily and @every 90m.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:Pattern=`^(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|@every\s+([0-9]+(ns|us|µs|ms|s|m|h))+|([A-Za-z0-9*,/?-]+\s+){4}[A-Za-z0-9*,/?-]+)$`
	Schedules []string `json:"schedules,omitempty"`

	// A single cron expression for when to run.
	//
	// Deprecated: Use schedules.
	Schedule string `json:"schedule,omitempty"`

	// IANA time zone of the schedules, such as Asia/Tokyo. Defaults to the controller's.
	Timezone string `json:"timezone,omitempty"`

	// Expression that must be true for a scheduled run to start.
	When string `json:"when,omitempty"`

	// What to do if a run is due while another is active: Allow both, Forbid the new one or Replace the old.
	ConcurrencyPolicy ConcurrencyPolicy `json:"concurrencyPolicy,omitempty"`

	// Seconds after its scheduled time in which a missed run may still start.
	// +kubebuilder:validation:Minimum=0
	StartingDeadlineSeconds *int64 `json:"startingDeadlineSeconds,omitempty"`

	// Keeps new runs from starting while true.
	Suspend bool `json:"suspend,omitempty"`

	// When to stop scheduling for good.
	StopStrategy *StopStrategy `json:"stopStrategy,omitempty"`

	// How many successful workflows to keep.
	SuccessfulJobsHistoryLimit *int32 `json:"successfulJobsHistoryLimit,omitempty"`

	// How many failed workflows to keep.
	FailedJobsHistoryLimit *int32 `json:"failedJobsHistoryLimit,omitempty"`
}

// ConcurrencyPolicy says what happens when scheduled runs overlap.
//
// +kubebuilder:validation:Enum=Allow;Forbid;Replace
type ConcurrencyPolicy string

// Values of ConcurrencyPolicy.
const (
	ConcurrencyAllow   ConcurrencyPolicy = "Allow"
	ConcurrencyForbid  ConcurrencyPolicy = "Forbid"
	ConcurrencyReplace ConcurrencyPolicy = "Replace"
)

// StopStrategy ends a schedule.
type StopStrategy struct {
	// Expression that stops the schedule once true, such as cronworkflow.failed >= 3.
	Expression string `json:"expression"`
}

// CronWorkflowStatus reports on the runs of a schedule.
type CronWorkflowStatus struct {
	// Active, or Stopped once the stop strategy has applied.
	Phase CronWorkflowPhase `json:"phase,omitempty"`

	// Workflows that are still running.
	Active []corev1.ObjectReference `json:"active,omitempty"`

	// When a run was last scheduled.
	LastScheduledTime *metav1.Time `json:"lastScheduledTime,omitempty"`

	// How many runs have succeeded.
	Succeeded int64 `json:"succeeded,omitempty"`

	// How many runs have failed.
	Failed int64 `json:"failed,omitempty"`

	// Problems with the spec or with starting a run.
	Conditions Conditions `json:"conditions,omitempty"`
}

// CronWorkflowPhase says whether a schedule still starts runs.
type CronWorkflowPhase string

// Values of CronWorkflowPhase.
const (
	CronWorkflowActive  CronWorkflowPhase = "Active"
	CronWorkflowStopped CronWorkflowPhase = "Stopped"
)
