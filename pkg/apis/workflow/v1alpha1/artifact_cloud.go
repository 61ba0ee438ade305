package v1alpha1

import corev1 "k8s.io/api/core/v1"

// S3Artifact is an object in S3-compatible storage.
type S3Artifact struct {
	S3Bucket `json:",inline"`

	// Key of the object in the bucket.
	Key string `json:"key,omitempty"`
}

// S3Bucket says how to reach an S3 bucket.
type S3Bucket struct {
	// Host of the storage service.
	Endpoint string `json:"endpoint,omitempty"`

	// Name of the bucket.
	Bucket string `json:"bucket,omitempty"`

	// Region of the bucket.
	Region string `json:"region,omitempty"`

	// Whether the bucket goes in the URL's path or its host name. Chosen automatically if empty.
	// +kubebuilder:validation:Enum="";path;virtual-hosted
	AddressingStyle string `json:"addressingStyle,omitempty"`

	// Connects without TLS.
	Insecure *bool `json:"insecure,omitempty"`

	// Secret key that holds the CA certificate to trust.
	CASecret *corev1.SecretKeySelector `json:"caSecret,omitempty"`

	// Secret key that holds the access key ID.
	AccessKeySecret *corev1.SecretKeySelector `json:"accessKeySecret,omitempty"`

	// Secret key that holds the secret access key.
	SecretKeySecret *corev1.SecretKeySelector `json:"secretKeySecret,omitempty"`

	// Secret key that holds the session token of temporary credentials.
	SessionTokenSecret *corev1.SecretKeySelector `json:"sessionTokenSecret,omitempty"`

	// IAM role to assume.
	RoleARN string `json:"roleARN,omitempty"`

	// Finds credentials in the pod's environment.
	UseSDKCreds bool `json:"useSDKCreds,omitempty"`

	// Creates the bucket, with these options, if it is missing.
	CreateBucketIfNotPresent *CreateS3BucketOptions `json:"createBucketIfNotPresent,omitempty"`

	// Server-side encryption of the objects.
	EncryptionOptions *S3EncryptionOptions `json:"encryptionOptions,omitempty"`
}

// CreateS3BucketOptions configures a new S3 bucket.
type CreateS3BucketOptions struct {
	// Turns on Object Lock.
	ObjectLocking bool `json:"objectLocking,omitempty"`
}

// S3EncryptionOptions configures server-side encryption in S3.
type S3EncryptionOptions struct {
	// Turns on encryption, with keys that S3 manages unless a key is given.
	EnableEncryption bool `json:"enableEncryption,omitempty"`

	// KMS key to encrypt with.
	KMSKeyID string `json:"kmsKeyId,omitempty"`

	// KMS encryption context, as a JSON object.
	KMSEncryptionContext string `json:"kmsEncryptionContext,omitempty"`

	// Secret key that holds your own encryption key.
	ServerSideCustomerKeySecret *corev1.SecretKeySelector `json:"serverSideCustomerKeySecret,omitempty"`
}

// GCSArtifact is an object in Google Cloud Storage.
type GCSArtifact struct {
	GCSBucket `json:",inline"`

	// Name of the object in the bucket.
	Key string `json:"key"`
}

// GCSBucket says how to reach a Google Cloud Storage bucket.
type GCSBucket struct {
	// Name of the bucket.
	Bucket string `json:"bucket,omitempty"`

	// Secret key that holds the Google service account's key.
	ServiceAccountKeySecret *corev1.SecretKeySelector `json:"serviceAccountKeySecret,omitempty"`
}

// AzureArtifact is a blob in Azure Blob Storage.
type AzureArtifact struct {
	AzureBlobContainer `json:",inline"`

	// Name of the blob in the container.
	Blob string `json:"blob"`
}

// AzureBlobContainer says how to reach an Azure blob container.
type AzureBlobContainer struct {
	// URL of the storage account.
	Endpoint string `json:"endpoint"`

	// Name of the blob container.
	Container string `json:"container"`

	// Secret key that holds the account's access key.
	AccountKeySecret *corev1.SecretKeySelector `json:"accountKeySecret,omitempty"`

	// Finds credentials in the pod's environment.
	UseSDKCreds bool `json:"useSDKCreds,omitempty"`
}

// OSSArtifact is an object in Alibaba Cloud OSS.
type OSSArtifact struct {
	OSSBucket `json:",inline"`

	// Key of the object in the bucket.
	Key string `json:"key"`
}

// OSSBucket says how to reach an OSS bucket.
type OSSBucket struct {
	// Host of the storage service.
	Endpoint string `json:"endpoint,omitempty"`

	// Name of the bucket.
	Bucket string `json:"bucket,omitempty"`

	// Secret key that holds the access key ID.
	AccessKeySecret *corev1.SecretKeySelector `json:"accessKeySecret,omitempty"`

	// Secret key that holds the access key's secret.
	SecretKeySecret *corev1.SecretKeySelector `json:"secretKeySecret,omitempty"`

	// Token of temporary credentials.
	SecurityToken string `json:"securityToken,omitempty"`

	// Finds credentials in the pod's environment.
	UseSDKCreds bool `json:"useSDKCreds,omitempty"`

	// Creates the bucket if it is missing.
	CreateBucketIfNotPresent bool `json:"createBucketIfNotPresent,omitempty"`

	// When objects move to cheaper storage or expire.
	LifecycleRule *OSSLifecycleRule `json:"lifecycleRule,omitempty"`
}

// OSSLifecycleRule ages out the objects in an OSS bucket.
type OSSLifecycleRule struct {
	// Days until an object moves to Infrequent Access storage.
	MarkInfrequentAccessAfterDays int32 `json:"markInfrequentAccessAfterDays,omitempty"`

	// Days until an object is deleted.
	MarkDeletionAfterDays int32 `json:"markDeletionAfterDays,omitempty"`
}
