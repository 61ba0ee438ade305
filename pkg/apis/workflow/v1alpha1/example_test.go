package v1alpha1_test

import (
	"encoding/json"
	"fmt"

	"github.com/crdpatch/crdpatch/pkg/apis/workflow/v1alpha1"
)

func ExampleTemplate() {
	var template v1alpha1.Template
	err := json.Unmarshal([]byte(`{"name": "main", "steps": [[{"name": "a"}, {"name": "b"}], [{"name": "c"}]]}`), &template)
	fmt.Println(template.Name, "has", len(template.Steps), "groups of steps", err)
	// Output: main has 2 groups of steps <nil>
}
