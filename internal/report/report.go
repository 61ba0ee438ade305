// Package report writes what a command has to say, in each format of --output.
package report

import (
	"slices"

	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Result is what a command has to say.
type Result struct {
	Findings diag.List
	// Summary follows the findings, a line for each entry.
	Summary []string
	// Skipped names what was not checked, in every format.
	Skipped []string
	// Text follows the summary as it is: whoever sets it has escaped what came from input.
	Text string
	// Files are those that were checked, for the formats that also list what passed.
	Files []string
	// Details are more keys for JSON output.
	Details map[string]any
	// Comment is the result as a comment for a pull request.
	Comment Comment
	// Scope is what the run could have found. It is empty for a run that did not get far enough to tell.
	Scope waiver.Scope
	// Incomplete says that the findings tell of a failure of the environment.
	Incomplete bool
	// Strict says that warnings fail the run too.
	Strict bool
}

// Fails reports whether a finding fails the run.
func (r Result) Fails(f diag.Finding) bool {
	return f.Severity == diag.Error || r.Strict && f.Severity == diag.Warning
}

// Failed reports whether any finding does.
func (r Result) Failed() bool { return slices.ContainsFunc(r.Findings, r.Fails) }

// Format is one value of --output. To add one, add a file and a line to Formats.
type Format interface {
	// Render takes a result whose findings are sorted.
	Render(Result) (Output, error)
}

// Output is what to print.
type Output struct{ Stdout, Stderr []byte }

// Formats holds each format by its name.
var Formats = map[string]Format{
	"text":     text{},
	"json":     jsonFormat{},
	"sarif":    sarif{},
	"junit":    junit{},
	"markdown": markdown{},
}
