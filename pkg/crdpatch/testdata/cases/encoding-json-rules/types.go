// Rival promoted fields cancel out unless one is tagged, a nil embedded pointer hides its
// fields, a named field is not inlined, and arrays, anonymous structs, nested generics and
// empty bytes are as encoding/json has them.
//
// +groupName=encoding-json-rules.cases.example
package v1

import (
	"net/netip"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Left
	Right
	*Extra
	Named  Left    `json:",omitzero"`
	Dash   string  `json:"-,omitempty"`
	Digest [2]byte `json:"digest,omitzero"`
	Data   []byte  `json:"data"`
	Limits struct {
		// +kubebuilder:validation:Minimum=1
		CPU int `json:"cpu"`
	} `json:"limits,omitzero"`
	Boxes  Box[Box[[]Box[bool]]] `json:"boxes,omitzero"`
	ByAddr map[netip.Addr]Stamp  `json:"byAddr,omitempty"`
}

type Left struct {
	Both string `json:",omitempty"`
	Won  int    `json:"Won,omitempty"`
}

type Right struct {
	Both string `json:",omitempty"`
	Won  string `json:",omitempty"`
}

type Extra struct {
	Note string `json:"note"`
}

type Box[T any] struct {
	In T `json:"in"`
}

// Stamp is written as text only where it is addressable, which a map's value is not.
type Stamp struct{ N int }

func (s *Stamp) MarshalText() ([]byte, error) { return []byte("stamp"), nil }
