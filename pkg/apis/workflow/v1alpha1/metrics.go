package v1alpha1

// Metrics lists the custom metrics of a workflow or template.
type Metrics struct {
	// Prometheus metrics to emit.
	// +kubebuilder:validation:MaxItems=100
	Prometheus []Prometheus `json:"prometheus"`
}

// Prometheus is one custom metric.
type Prometheus struct {
	// Name of the metric.
	// +kubebuilder:validation:Pattern=`^[a-zA-Z_][a-zA-Z0-9_]*$`
	Name string `json:"name"`

	// Text that explains the metric.
	// +kubebuilder:validation:MinLength=1
	Help string `json:"help"`

	// Labels of the time series.
	Labels []MetricLabel `json:"labels,omitempty"`

	// Condition that must be true for the metric to be emitted.
	When string `json:"when,omitempty"`

	// Makes the metric a counter.
	Counter *Counter `json:"counter,omitempty"`

	// Makes the metric a gauge.
	Gauge *Gauge `json:"gauge,omitempty"`

	// Makes the metric a histogram.
	Histogram *Histogram `json:"histogram,omitempty"`
}

// MetricLabel is one label of a metric.
type MetricLabel struct {
	// Name of the label.
	// +kubebuilder:validation:Pattern=`^[a-zA-Z_][a-zA-Z0-9_]*$`
	Key string `json:"key"`

	// Value of the label.
	Value string `json:"value"`
}

// Counter is a metric that only grows.
type Counter struct {
	// Amount to add.
	// +kubebuilder:validation:MinLength=1
	Value string `json:"value"`
}

// Gauge is a metric that can rise and fall.
//
// +kubebuilder:validation:XValidation:rule="!self.realtime || self.value.indexOf('resourcesDuration.') < 0",message="a realtime gauge cannot use resourcesDuration in its value"
type Gauge struct {
	// Amount to set, add or subtract.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Value string `json:"value"`

	// Reports the value throughout the run, not only at its end.
	Realtime bool `json:"realtime"`

	// How the value changes the gauge. Defaults to Set.
	Operation GaugeOperation `json:"operation,omitempty"`
}

// GaugeOperation says how a value changes a gauge.
//
// +kubebuilder:validation:Enum=Set;Add;Sub
type GaugeOperation string

// Values of GaugeOperation.
const (
	GaugeSet GaugeOperation = "Set"
	GaugeAdd GaugeOperation = "Add"
	GaugeSub GaugeOperation = "Sub"
)

// Histogram is a metric that counts values in buckets.
type Histogram struct {
	// Value to record.
	// +kubebuilder:validation:MinLength=1
	Value string `json:"value"`

	// Upper bounds of the buckets.
	Buckets []Amount `json:"buckets"`
}
