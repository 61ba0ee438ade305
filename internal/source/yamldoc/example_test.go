package yamldoc_test

import (
	"fmt"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
)

func ExampleParse() {
	documents, findings := yamldoc.Parse("pets.yaml", []byte(`name: Rex
tricks: [sit, roll]
vaccinated: yes
---
name: Tom: cat
`))
	fmt.Println(documents[0].Value)
	fmt.Println(documents[0].Position("tricks", 1))
	fmt.Println(findings[0])
	// Output:
	// map[name:Rex tricks:[sit roll] vaccinated:true]
	// pets.yaml:2:15
	// pets.yaml:5: error: invalid YAML: mapping values are not allowed in this context [syntax]
}
