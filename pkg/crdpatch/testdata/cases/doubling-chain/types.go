// Each of 40 types holds the next one twice, which stands for a trillion nodes. It is
// fitted without being expanded.
//
// +groupName=doubling-chain.cases.example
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
	Top Level0 `json:"top"`
}

type Level0 struct {
	Left  *Level1 `json:"left,omitempty"`
	Right *Level1 `json:"right,omitempty"`
}

type Level1 struct {
	Left  *Level2 `json:"left,omitempty"`
	Right *Level2 `json:"right,omitempty"`
}

type Level2 struct {
	Left  *Level3 `json:"left,omitempty"`
	Right *Level3 `json:"right,omitempty"`
}

type Level3 struct {
	Left  *Level4 `json:"left,omitempty"`
	Right *Level4 `json:"right,omitempty"`
}

type Level4 struct {
	Left  *Level5 `json:"left,omitempty"`
	Right *Level5 `json:"right,omitempty"`
}

type Level5 struct {
	Left  *Level6 `json:"left,omitempty"`
	Right *Level6 `json:"right,omitempty"`
}

type Level6 struct {
	Left  *Level7 `json:"left,omitempty"`
	Right *Level7 `json:"right,omitempty"`
}

type Level7 struct {
	Left  *Level8 `json:"left,omitempty"`
	Right *Level8 `json:"right,omitempty"`
}

type Level8 struct {
	Left  *Level9 `json:"left,omitempty"`
	Right *Level9 `json:"right,omitempty"`
}

type Level9 struct {
	Left  *Level10 `json:"left,omitempty"`
	Right *Level10 `json:"right,omitempty"`
}

type Level10 struct {
	Left  *Level11 `json:"left,omitempty"`
	Right *Level11 `json:"right,omitempty"`
}

type Level11 struct {
	Left  *Level12 `json:"left,omitempty"`
	Right *Level12 `json:"right,omitempty"`
}

type Level12 struct {
	Left  *Level13 `json:"left,omitempty"`
	Right *Level13 `json:"right,omitempty"`
}

type Level13 struct {
	Left  *Level14 `json:"left,omitempty"`
	Right *Level14 `json:"right,omitempty"`
}

type Level14 struct {
	Left  *Level15 `json:"left,omitempty"`
	Right *Level15 `json:"right,omitempty"`
}

type Level15 struct {
	Left  *Level16 `json:"left,omitempty"`
	Right *Level16 `json:"right,omitempty"`
}

type Level16 struct {
	Left  *Level17 `json:"left,omitempty"`
	Right *Level17 `json:"right,omitempty"`
}

type Level17 struct {
	Left  *Level18 `json:"left,omitempty"`
	Right *Level18 `json:"right,omitempty"`
}

type Level18 struct {
	Left  *Level19 `json:"left,omitempty"`
	Right *Level19 `json:"right,omitempty"`
}

type Level19 struct {
	Left  *Level20 `json:"left,omitempty"`
	Right *Level20 `json:"right,omitempty"`
}

type Level20 struct {
	Left  *Level21 `json:"left,omitempty"`
	Right *Level21 `json:"right,omitempty"`
}

type Level21 struct {
	Left  *Level22 `json:"left,omitempty"`
	Right *Level22 `json:"right,omitempty"`
}

type Level22 struct {
	Left  *Level23 `json:"left,omitempty"`
	Right *Level23 `json:"right,omitempty"`
}

type Level23 struct {
	Left  *Level24 `json:"left,omitempty"`
	Right *Level24 `json:"right,omitempty"`
}

type Level24 struct {
	Left  *Level25 `json:"left,omitempty"`
	Right *Level25 `json:"right,omitempty"`
}

type Level25 struct {
	Left  *Level26 `json:"left,omitempty"`
	Right *Level26 `json:"right,omitempty"`
}

type Level26 struct {
	Left  *Level27 `json:"left,omitempty"`
	Right *Level27 `json:"right,omitempty"`
}

type Level27 struct {
	Left  *Level28 `json:"left,omitempty"`
	Right *Level28 `json:"right,omitempty"`
}

type Level28 struct {
	Left  *Level29 `json:"left,omitempty"`
	Right *Level29 `json:"right,omitempty"`
}

type Level29 struct {
	Left  *Level30 `json:"left,omitempty"`
	Right *Level30 `json:"right,omitempty"`
}

type Level30 struct {
	Left  *Level31 `json:"left,omitempty"`
	Right *Level31 `json:"right,omitempty"`
}

type Level31 struct {
	Left  *Level32 `json:"left,omitempty"`
	Right *Level32 `json:"right,omitempty"`
}

type Level32 struct {
	Left  *Level33 `json:"left,omitempty"`
	Right *Level33 `json:"right,omitempty"`
}

type Level33 struct {
	Left  *Level34 `json:"left,omitempty"`
	Right *Level34 `json:"right,omitempty"`
}

type Level34 struct {
	Left  *Level35 `json:"left,omitempty"`
	Right *Level35 `json:"right,omitempty"`
}

type Level35 struct {
	Left  *Level36 `json:"left,omitempty"`
	Right *Level36 `json:"right,omitempty"`
}

type Level36 struct {
	Left  *Level37 `json:"left,omitempty"`
	Right *Level37 `json:"right,omitempty"`
}

type Level37 struct {
	Left  *Level38 `json:"left,omitempty"`
	Right *Level38 `json:"right,omitempty"`
}

type Level38 struct {
	Left  *Level39 `json:"left,omitempty"`
	Right *Level39 `json:"right,omitempty"`
}

type Level39 struct {
	Left  *Level40 `json:"left,omitempty"`
	Right *Level40 `json:"right,omitempty"`
}

type Level40 string
