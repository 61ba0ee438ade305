package v1alpha1

import corev1 "k8s.io/api/core/v1"

// HDFSArtifact is a file in HDFS.
type HDFSArtifact struct {
	HDFSConfig `json:",inline"`

	// Path of the file.
	Path string `json:"path"`

	// Overwrites an existing file.
	Force bool `json:"force,omitempty"`
}

// HDFSConfig says how to reach an HDFS cluster.
type HDFSConfig struct {
	HDFSKrbConfig `json:",inline"`

	// Addresses of the name nodes.
	Addresses []string `json:"addresses,omitempty"`

	// User to act as when Kerberos is not used.
	HDFSUser string `json:"hdfsUser,omitempty"`

	// Protection of data in transit: authentication, integrity or privacy.
	DataTransferProtection string `json:"dataTransferProtection,omitempty"`
}

// HDFSKrbConfig holds the Kerberos settings for HDFS.
type HDFSKrbConfig struct {
	// Secret key that holds a Kerberos credential cache, in place of a keytab.
	KrbCCacheSecret *corev1.SecretKeySelector `json:"krbCCacheSecret,omitempty"`

	// Secret key that holds a Kerberos keytab, in place of a credential cache.
	KrbKeytabSecret *corev1.SecretKeySelector `json:"krbKeytabSecret,omitempty"`

	// Kerberos user of the keytab.
	KrbUsername string `json:"krbUsername,omitempty"`

	// Kerberos realm of the keytab.
	KrbRealm string `json:"krbRealm,omitempty"`

	// ConfigMap key that holds krb5.conf.
	KrbConfigConfigMap *corev1.ConfigMapKeySelector `json:"krbConfigConfigMap,omitempty"`

	// Kerberos principal of the name nodes.
	KrbServicePrincipalName string `json:"krbServicePrincipalName,omitempty"`
}
