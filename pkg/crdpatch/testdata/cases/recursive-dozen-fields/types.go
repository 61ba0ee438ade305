// A type holds itself through twelve fields, so two nested levels hold 156 copies and no
// more are made.
//
// +groupName=recursive-dozen-fields.cases.example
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

type WidgetSpec struct {
	Expr Expr `json:"expr"`
}

type Expr struct {
	Value string `json:"value,omitempty"`
	A     *Expr  `json:"a,omitempty"`
	B     *Expr  `json:"b,omitempty"`
	C     *Expr  `json:"c,omitempty"`
	D     *Expr  `json:"d,omitempty"`
	E     *Expr  `json:"e,omitempty"`
	F     *Expr  `json:"f,omitempty"`
	G     *Expr  `json:"g,omitempty"`
	H     *Expr  `json:"h,omitempty"`
	I     *Expr  `json:"i,omitempty"`
	J     *Expr  `json:"j,omitempty"`
	K     *Expr  `json:"k,omitempty"`
	L     *Expr  `json:"l,omitempty"`
}
