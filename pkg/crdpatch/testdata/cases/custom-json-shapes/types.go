// Markers and OpenAPISchemaType tell the shape of custom JSON. A method that only sets
// defaults changes nothing, and one that reads a shorthand leaves the type open.
//
// +groupName=custom-json-shapes.cases.example
package v1

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WidgetSpec `json:"spec"`
}

type WidgetSpec struct {
	Version *Version `json:"version,omitempty"`
	Colour  *Colour  `json:"colour,omitempty"`
	Point   *Point   `json:"point,omitempty"`
	Probe   *Probe   `json:"probe,omitempty"`
	Image   *Image   `json:"image,omitempty"`
}

type Version struct{ Major, Minor int }

func (v Version) MarshalJSON() ([]byte, error) {
	return json.Marshal(fmt.Sprint(v.Major, ".", v.Minor))
}

func (Version) OpenAPISchemaType() []string { return []string{"string"} }

// +kubebuilder:validation:Enum=red;green
type Colour int

func (c Colour) MarshalJSON() ([]byte, error) { return json.Marshal([]string{"red", "green"}[c]) }

// +crdpatch:as=[]int32
type Point struct{ X, Y int32 }

func (p Point) MarshalJSON() ([]byte, error) { return json.Marshal([]int32{p.X, p.Y}) }

type Probe struct {
	Port int32 `json:"port,omitempty"`
}

func (p *Probe) UnmarshalJSON(data []byte) error {
	type plain Probe
	p.Port = 80
	return json.Unmarshal(data, (*plain)(p))
}

type Image struct {
	Name string `json:"name"`
}

func (i *Image) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &i.Name)
	}
	type plain Image
	return json.Unmarshal(data, (*plain)(i))
}
