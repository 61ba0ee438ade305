package v1alpha1

// ResourceTemplate acts on a Kubernetes resource through kubectl.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.manifest) && has(self.manifestFrom))",message="set manifest or manifestFrom, not both"
type ResourceTemplate struct {
	// What to do with the resource: get, create, apply, delete, replace or patch, or a placeholder that gives one.
	// +kubebuilder:validation:Pattern=`^(get|create|apply|delete|replace|patch|.*\{\{.+\}\}.*)$`
	Action string `json:"action"`

	// The resource, as YAML. Excludes manifestFrom.
	Manifest string `json:"manifest,omitempty"`

	// Where to read the resource from. Excludes manifest.
	ManifestFrom *ManifestFrom `json:"manifestFrom,omitempty"`

	// Type of patch for the patch action. Defaults to strategic.
	// +kubebuilder:validation:Enum=strategic;merge;json
	MergeStrategy string `json:"mergeStrategy,omitempty"`

	// Further arguments for kubectl.
	Flags []string `json:"flags,omitempty"`

	// Makes the workflow own the resource, so that both are deleted together.
	SetOwnerReference bool `json:"setOwnerReference,omitempty"`

	// Selector on the resource's fields that marks success, such as status.succeeded > 0.
	SuccessCondition string `json:"successCondition,omitempty"`

	// Selector on the resource's fields that marks failure, such as status.failed > 0.
	FailureCondition string `json:"failureCondition,omitempty"`
}

// ManifestFrom says where a manifest comes from.
type ManifestFrom struct {
	// Artifact that holds the manifest.
	Artifact Artifact `json:"artifact"`
}
