// Operations work as markers on an embedded field, and inside a stand-in type.
//
// +groupName=operations-on-embedded.cases.example
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Loose *Loose  `json:"loose,omitempty"`
	Tight *Common `json:"tight,omitempty"`
	// +crdpatch:as=Outer
	// +kubebuilder:validation:MinProperties=1
	Opaque int `json:"opaque,omitempty"`
}

type Common struct {
	Name string `json:"name"`
}

type Loose struct {
	// +crdpatch:optional=name
	Common `json:",inline"`
}

type Outer struct {
	Inner Inner `json:"inner,omitempty"`
}

// +crdpatch:as=bool
type Inner struct{}
