package v1alpha1

// ArtifactRepositoryRef names the ConfigMap entry that describes an artifact repository.
type ArtifactRepositoryRef struct {
	// Name of the ConfigMap. Defaults to artifact-repositories.
	// +crdpatch:references=ConfigMap
	ConfigMap string `json:"configMap,omitempty"`

	// Key in the ConfigMap. Defaults to the one that the ConfigMap's annotation names.
	Key string `json:"key,omitempty"`
}

// ArtifactRepositoryRefStatus records the artifact repository that a workflow uses.
type ArtifactRepositoryRefStatus struct {
	ArtifactRepositoryRef `json:",inline"`

	// Namespace of the ConfigMap.
	Namespace string `json:"namespace,omitempty"`

	// True if the controller's default repository is used.
	Default bool `json:"default,omitempty"`

	// Settings of the repository.
	ArtifactRepository *ArtifactRepository `json:"artifactRepository,omitempty"`
}

// ArtifactRepository is the default storage for artifacts.
type ArtifactRepository struct {
	// Saves container logs as artifacts.
	ArchiveLogs *bool `json:"archiveLogs,omitempty"`

	// Stores artifacts in S3-compatible storage.
	S3 *S3ArtifactRepository `json:"s3,omitempty"`

	// Stores artifacts in Google Cloud Storage.
	GCS *GCSArtifactRepository `json:"gcs,omitempty"`

	// Stores artifacts in Azure Blob Storage.
	Azure *AzureArtifactRepository `json:"azure,omitempty"`

	// Stores artifacts in Alibaba Cloud OSS.
	OSS *OSSArtifactRepository `json:"oss,omitempty"`

	// Stores artifacts in HDFS.
	HDFS *HDFSArtifactRepository `json:"hdfs,omitempty"`

	// Stores artifacts in Artifactory.
	Artifactory *ArtifactoryArtifactRepository `json:"artifactory,omitempty"`

	// Stores artifacts through a plugin.
	Plugin *PluginArtifactRepository `json:"plugin,omitempty"`
}

// S3ArtifactRepository stores artifacts in an S3 bucket.
type S3ArtifactRepository struct {
	S3Bucket `json:",inline"`

	// Pattern for object keys, which may use workflow variables.
	KeyFormat string `json:"keyFormat,omitempty"`

	// Prefix for object keys. Prefer keyFormat.
	KeyPrefix string `json:"keyPrefix,omitempty"`
}

// GCSArtifactRepository stores artifacts in a Google Cloud Storage bucket.
type GCSArtifactRepository struct {
	GCSBucket `json:",inline"`

	// Pattern for object names, which may use workflow variables.
	KeyFormat string `json:"keyFormat,omitempty"`
}

// AzureArtifactRepository stores artifacts in an Azure blob container.
type AzureArtifactRepository struct {
	AzureBlobContainer `json:",inline"`

	// Pattern for blob names, which may use workflow variables.
	BlobNameFormat string `json:"blobNameFormat,omitempty"`
}

// OSSArtifactRepository stores artifacts in an OSS bucket.
type OSSArtifactRepository struct {
	OSSBucket `json:",inline"`

	// Pattern for object keys, which may use workflow variables.
	KeyFormat string `json:"keyFormat,omitempty"`
}

// HDFSArtifactRepository stores artifacts in HDFS.
type HDFSArtifactRepository struct {
	HDFSConfig `json:",inline"`

	// Pattern for file paths, which may use workflow variables.
	PathFormat string `json:"pathFormat,omitempty"`

	// Overwrites existing files.
	Force bool `json:"force,omitempty"`
}

// ArtifactoryArtifactRepository stores artifacts in Artifactory.
type ArtifactoryArtifactRepository struct {
	ArtifactoryAuth `json:",inline"`

	// Address of the repository.
	RepoURL string `json:"repoURL,omitempty"`

	// Pattern for file paths, which may use workflow variables.
	KeyFormat string `json:"keyFormat,omitempty"`
}

// PluginArtifactRepository stores artifacts through a plugin.
type PluginArtifactRepository struct {
	// Name of the artifact plugin.
	Name ArtifactPluginName `json:"name"`

	// Settings to pass to the plugin.
	Configuration string `json:"configuration"`

	// Pattern for keys, which may use workflow variables.
	KeyFormat string `json:"keyFormat,omitempty"`
}
