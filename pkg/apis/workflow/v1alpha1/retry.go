package v1alpha1

import "k8s.io/apimachinery/pkg/util/intstr"

// RetryStrategy says when and how often a failed node is tried again.
type RetryStrategy struct {
	// Most retries after the first attempt.
	Limit *intstr.IntOrString `json:"limit,omitempty"`

	// Which outcomes are retried.
	RetryPolicy RetryPolicy `json:"retryPolicy,omitempty"`

	// Expression on lastRetry that must be true to try again.
	Expression string `json:"expression,omitempty"`

	// How long to wait between attempts.
	Backoff *Backoff `json:"backoff,omitempty"`

	// Where retries may run.
	Affinity *RetryAffinity `json:"affinity,omitempty"`
}

// RetryPolicy selects the outcomes that are retried.
//
// +kubebuilder:validation:Enum=Always;OnFailure;OnError;OnTransientError
type RetryPolicy string

// Values of RetryPolicy.
const (
	RetryAlways           RetryPolicy = "Always"
	RetryOnFailure        RetryPolicy = "OnFailure"
	RetryOnError          RetryPolicy = "OnError"
	RetryOnTransientError RetryPolicy = "OnTransientError"
)

// Backoff spaces out retries.
type Backoff struct {
	// Wait before the first retry, in seconds or such as 2m.
	Duration string `json:"duration,omitempty"`

	// Multiplies the wait after each retry.
	Factor *intstr.IntOrString `json:"factor,omitempty"`

	// Longest wait between two attempts.
	Cap string `json:"cap,omitempty"`

	// Time from the first attempt after which retrying ends.
	MaxDuration string `json:"maxDuration,omitempty"`
}

// RetryAffinity steers the placement of retries.
type RetryAffinity struct {
	// Avoids the hosts of earlier attempts when set to {}.
	NodeAntiAffinity *RetryNodeAntiAffinity `json:"nodeAntiAffinity,omitempty"`
}

// RetryNodeAntiAffinity keeps a retry off the hosts of earlier attempts.
type RetryNodeAntiAffinity struct{}
