package v1alpha1

import corev1 "k8s.io/api/core/v1"

// HTTP describes an HTTP request.
type HTTP struct {
	// Address to send the request to.
	URL string `json:"url"`

	// HTTP method. Defaults to GET.
	Method string `json:"method,omitempty"`

	// Headers to send.
	Headers HTTPHeaders `json:"headers,omitempty"`

	// Request body, as text.
	Body string `json:"body,omitempty"`

	// Request body, in a form other than text.
	BodyFrom *HTTPBodySource `json:"bodyFrom,omitempty"`

	// Seconds to wait for the response.
	TimeoutSeconds *int64 `json:"timeoutSeconds,omitempty"`

	// Expression on the request and response that marks success.
	SuccessCondition string `json:"successCondition,omitempty"`

	// Accepts any TLS certificate from the server.
	InsecureSkipVerify bool `json:"insecureSkipVerify,omitempty"`
}

// HTTPHeaders is a list of request headers.
type HTTPHeaders []HTTPHeader

// HTTPHeader is a request header whose value may be secret.
type HTTPHeader struct {
	// Name of the header.
	Name string `json:"name"`

	// Value of the header.
	Value string `json:"value,omitempty"`

	// Where to read the value from.
	ValueFrom *HTTPHeaderSource `json:"valueFrom,omitempty"`
}

// HTTPHeaderSource says where a header's value comes from.
type HTTPHeaderSource struct {
	// Secret key that holds the value.
	SecretKeyRef *corev1.SecretKeySelector `json:"secretKeyRef,omitempty"`
}

// HTTPBodySource holds a request body that is not text.
type HTTPBodySource struct {
	// The body, in base64.
	Bytes []byte `json:"bytes,omitempty"`
}
