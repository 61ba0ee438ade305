package v1alpha1

import corev1 "k8s.io/api/core/v1"

// HTTPArtifact is a file on an HTTP server.
type HTTPArtifact struct {
	// Address of the file.
	URL string `json:"url"`

	// Headers to send with each request.
	Headers []Header `json:"headers,omitempty"`

	// Credentials for the server.
	Auth *HTTPAuth `json:"auth,omitempty"`

	// Buffers a streamed upload in a temporary file before sending it.
	SaveStreamViaFile bool `json:"saveStreamViaFile,omitempty"`
}

// Header is a request header with a fixed value.
type Header struct {
	// Name of the header.
	Name string `json:"name"`

	// Value of the header.
	Value string `json:"value"`
}

// HTTPAuth holds the credentials for an HTTP server.
type HTTPAuth struct {
	// Signs in with a user name and password.
	BasicAuth *BasicAuth `json:"basicAuth,omitempty"`

	// Signs in with a TLS client certificate.
	ClientCert *ClientCertAuth `json:"clientCert,omitempty"`

	// Signs in with OAuth 2.0 client credentials.
	OAuth2 *OAuth2Auth `json:"oauth2,omitempty"`
}

// BasicAuth holds a user name and password.
type BasicAuth struct {
	// Secret key that holds the user name.
	UsernameSecret *corev1.SecretKeySelector `json:"usernameSecret,omitempty"`

	// Secret key that holds the password.
	PasswordSecret *corev1.SecretKeySelector `json:"passwordSecret,omitempty"`
}

// ClientCertAuth holds a TLS client certificate.
type ClientCertAuth struct {
	// Secret key that holds the certificate.
	ClientCertSecret *corev1.SecretKeySelector `json:"clientCertSecret,omitempty"`

	// Secret key that holds the private key.
	ClientKeySecret *corev1.SecretKeySelector `json:"clientKeySecret,omitempty"`
}

// OAuth2Auth holds OAuth 2.0 client credentials.
type OAuth2Auth struct {
	// Secret key that holds the client ID.
	ClientIDSecret *corev1.SecretKeySelector `json:"clientIDSecret,omitempty"`

	// Secret key that holds the client secret.
	ClientSecretSecret *corev1.SecretKeySelector `json:"clientSecretSecret,omitempty"`

	// Secret key that holds the URL of the token endpoint.
	TokenURLSecret *corev1.SecretKeySelector `json:"tokenURLSecret,omitempty"`

	// Scopes to ask for.
	Scopes []string `json:"scopes,omitempty"`

	// Further parameters for the token request.
	EndpointParams []OAuth2EndpointParam `json:"endpointParams,omitempty"`
}

// OAuth2EndpointParam is one parameter of a token request.
type OAuth2EndpointParam struct {
	// Name of the parameter.
	Key string `json:"key"`

	// Value of the parameter.
	Value string `json:"value,omitempty"`
}

// ArtifactoryArtifact is a file in Artifactory.
type ArtifactoryArtifact struct {
	ArtifactoryAuth `json:",inline"`

	// Address of the file.
	URL string `json:"url"`
}

// ArtifactoryAuth holds the credentials for Artifactory.
type ArtifactoryAuth struct {
	// Secret key that holds the user name.
	UsernameSecret *corev1.SecretKeySelector `json:"usernameSecret,omitempty"`

	// Secret key that holds the password.
	PasswordSecret *corev1.SecretKeySelector `json:"passwordSecret,omitempty"`
}
