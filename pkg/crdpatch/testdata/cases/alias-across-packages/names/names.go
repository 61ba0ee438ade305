// Package names holds the type with the first markers.
package names

// +kubebuilder:validation:MaxLength=4
// +kubebuilder:validation:Pattern=`^a`
type Short string
