// An alias and a defined type take the markers of a type in another package, and the
// tightest of all bounds holds.
//
// +groupName=alias-across-packages.cases.example
package v1

import (
	"github.com/crdpatch/crdpatch/pkg/crdpatch/testdata/cases/alias-across-packages/names"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	// +kubebuilder:validation:MaxLength=10
	// +kubebuilder:validation:Pattern=`x$`
	Name Name `json:"name,omitempty"`
	// +kubebuilder:validation:items:MinLength=3
	Others []Other `json:"others,omitempty"`
}

// +kubebuilder:validation:MinLength=2
type Name = names.Short

type Other names.Short
