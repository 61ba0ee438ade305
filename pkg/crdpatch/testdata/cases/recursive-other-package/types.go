// A struct from another package holds a map of pointers to itself. Its markers apply at
// the first nested level, and anything deeper is kept.
//
// +groupName=recursive-other-package.cases.example
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpatch/crdpatch/pkg/crdpatch/testdata/cases/recursive-other-package/routing"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Router routing.Route `json:"router"`
}
