// Seven different faults are each reported at their own line in one run. The markers of
// other generators are none of them.
//
// +groupName=every-fault-in-one-run.cases.example
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

// +kubebuilder:rbac:groups="",resources=pods,verbs=get
// +kubebuilder:webhook:path=/mutate,mutating=true

type WidgetSpec struct {
	// +crdpatch:opne
	A string `json:"a"`
	// +kubebuilder:default=blue
	// +kubebuilder:validation:Enum=red
	B string `json:"b"`
	// +kubebuilder:validation:XValidation:rule="self.nope"
	C Part `json:"c"`
	// +kubebuilder:validation:Pattern=`(`
	D string `json:"d"`
	E func() `json:"e"`
	// +kubebuilder:validation:XValidation:rule="self.all(r, r.name.matches('^a+$'))"
	F []Part `json:"f"`
}

// +kubebuilder:default={}
type Part struct {
	Name string `json:"name"`
}
