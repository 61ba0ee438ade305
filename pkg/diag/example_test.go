package diag_test

import (
	"fmt"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

func Example() {
	at := diag.Position{File: "pet.yaml", Line: 7, Column: 3}
	fmt.Println(diag.Errorf(at, "unknown-field", "unknown field: %s", diag.DidYouMean("lesg", []string{"legs", "name"})))
	fmt.Println(diag.Printable("\x1b[2J"), diag.Plural(1200, "leg"))
	// Output:
	// pet.yaml:7:3: error: unknown field: did you mean "legs"? [unknown-field]
	// \x1b[2J 1,200 legs
}
