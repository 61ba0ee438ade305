package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Artifacts is a list of artifacts.
type Artifacts []Artifact

// Artifact is a named file or folder that passes in or out of a template.
type Artifact struct {
	ArtifactLocation `json:",inline"`

	// Name of the artifact.
	// +kubebuilder:validation:Pattern=`^[-a-zA-Z0-9_{}.]+$`
	Name string `json:"name"`

	// Where the artifact is in the container.
	Path string `json:"path,omitempty"`

	// Artifact of another step or task to use.
	From string `json:"from,omitempty"`

	// Expression that picks the artifact to use.
	FromExpression string `json:"fromExpression,omitempty"`

	// Part of the source artifact to use.
	SubPath string `json:"subPath,omitempty"`

	// Lets the artifact be missing.
	Optional bool `json:"optional,omitempty"`

	// Permission bits of an input file, from 0 to 511 (octal 0777).
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=511
	Mode *int32 `json:"mode,omitempty"`

	// Applies mode to everything in a folder.
	RecurseMode bool `json:"recurseMode,omitempty"`

	// How to pack an output. Defaults to tar with gzip.
	Archive *ArchiveStrategy `json:"archive,omitempty"`

	// Also exports an output under this name in workflow.outputs.artifacts.
	GlobalName string `json:"globalName,omitempty"`

	// When and how to delete this artifact. Overrides the workflow's setting.
	ArtifactGC *ArtifactGC `json:"artifactGC,omitempty"`

	// True once the artifact has been deleted from storage.
	Deleted bool `json:"deleted,omitempty"`
}

// ArtifactLocation says where an artifact is stored.
//
// +kubebuilder:validation:XValidation:rule="(has(self.s3)?1:0)+(has(self.git)?1:0)+(has(self.http)?1:0)+(has(self.artifactory)?1:0)+(has(self.hdfs)?1:0)+(has(self.raw)?1:0)+(has(self.oss)?1:0)+(has(self.gcs)?1:0)+(has(self.azure)?1:0)+(has(self.plugin)?1:0) <= 1",message="set at most one of s3, git, http, artifactory, hdfs, raw, oss, gcs, azure and plugin"
type ArtifactLocation struct {
	// Saves container logs as artifacts.
	ArchiveLogs *bool `json:"archiveLogs,omitempty"`

	// Location in S3-compatible storage.
	S3 *S3Artifact `json:"s3,omitempty"`

	// Location in Google Cloud Storage.
	GCS *GCSArtifact `json:"gcs,omitempty"`

	// Location in Azure Blob Storage.
	Azure *AzureArtifact `json:"azure,omitempty"`

	// Location in Alibaba Cloud OSS.
	OSS *OSSArtifact `json:"oss,omitempty"`

	// Location in HDFS.
	HDFS *HDFSArtifact `json:"hdfs,omitempty"`

	// Location in Artifactory.
	Artifactory *ArtifactoryArtifact `json:"artifactory,omitempty"`

	// Location on an HTTP server.
	HTTP *HTTPArtifact `json:"http,omitempty"`

	// Git repository to clone.
	Git *GitArtifact `json:"git,omitempty"`

	// Content written in place.
	Raw *RawArtifact `json:"raw,omitempty"`

	// Location that an artifact plugin handles.
	Plugin *PluginArtifact `json:"plugin,omitempty"`
}

// ArchiveStrategy says how an artifact is packed.
type ArchiveStrategy struct {
	// Packs with tar and gzip.
	Tar *TarStrategy `json:"tar,omitempty"`

	// Packs with zip when set to {}.
	Zip *ZipStrategy `json:"zip,omitempty"`

	// Stores the files unpacked when set to {}.
	None *NoneStrategy `json:"none,omitempty"`
}

// TarStrategy packs an artifact with tar and gzip.
type TarStrategy struct {
	// gzip level, from 0 (none) to 9 (smallest).
	CompressionLevel *int32 `json:"compressionLevel,omitempty"`
}

// ZipStrategy packs an artifact with zip.
type ZipStrategy struct{}

// NoneStrategy leaves an artifact unpacked.
type NoneStrategy struct{}

// RawArtifact is an artifact written in place.
type RawArtifact struct {
	// Content of the file.
	Data string `json:"data"`
}

// GitArtifact is a checkout of a Git repository.
type GitArtifact struct {
	// URL of the repository.
	Repo string `json:"repo"`

	// Commit, tag or branch to check out.
	Revision string `json:"revision,omitempty"`

	// Branch to fetch when singleBranch is set.
	Branch string `json:"branch,omitempty"`

	// Fetches only the branch named in branch.
	SingleBranch bool `json:"singleBranch,omitempty"`

	// How many commits of history to fetch. Defaults to all.
	Depth *int64 `json:"depth,omitempty"`

	// Further refspecs to fetch before the checkout.
	Fetch []string `json:"fetch,omitempty"`

	// Leaves out submodules.
	DisableSubmodules bool `json:"disableSubmodules,omitempty"`

	// Secret key that holds the user name.
	UsernameSecret *corev1.SecretKeySelector `json:"usernameSecret,omitempty"`

	// Secret key that holds the password or token.
	PasswordSecret *corev1.SecretKeySelector `json:"passwordSecret,omitempty"`

	// Secret key that holds the SSH private key.
	SSHPrivateKeySecret *corev1.SecretKeySelector `json:"sshPrivateKeySecret,omitempty"`

	// Accepts any SSH host key.
	InsecureIgnoreHostKey bool `json:"insecureIgnoreHostKey,omitempty"`

	// Accepts any TLS certificate from the server.
	InsecureSkipTLS bool `json:"insecureSkipTLS,omitempty"`
}

// PluginArtifact is an artifact that a plugin stores.
type PluginArtifact struct {
	// Name of the artifact plugin.
	Name ArtifactPluginName `json:"name,omitempty"`

	// Path of the artifact in the plugin's storage.
	Key string `json:"key"`

	// Settings to pass to the plugin.
	Configuration string `json:"configuration,omitempty"`

	// Seconds to wait for a connection to the plugin.
	ConnectionTimeoutSeconds int32 `json:"connectionTimeoutSeconds,omitempty"`
}

// ArtifactPluginName names an artifact plugin.
type ArtifactPluginName string
