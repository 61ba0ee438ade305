package parity

import (
	"fmt"
	"strings"
	"testing"

	junit "github.com/joshdk/go-junit"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

var sample = report.Result{
	Files:   []string{"a b.yaml", "clean.yaml"},
	Skipped: []string{"2 Toy.example.com: no CRD"},
	Findings: diag.List{
		diag.Errorf(diag.Position{File: "a b.yaml", Line: 3, Column: 2}, "unknown-field", "unknown field <a> & \x1b").WithHint("a hint"),
		diag.Warningf(diag.Position{}, "no-update", "about the run"),
		diag.Warningf(diag.Position{File: "<stdin>", Line: 1}, "deprecated", "in a pipe"),
		diag.Notef(diag.Position{File: "HEAD:crds/a.yaml"}, "crd-removed", "at a revision"),
	},
}

func TestSARIFMeetsItsSchema(t *testing.T) {
	out, err := report.Formats["sarif"].Render(sample)
	if err != nil {
		t.Fatal(err)
	}
	log, err := sarif.FromBytes(out.Stdout)
	if err != nil {
		t.Fatal(err)
	}
	// The reader holds what it would write to the published schema, and writes these even if they were left out.
	run := log.Runs[0]
	run.Language, run.Tool.Driver.Language, run.NewlineSequences = "en", "en", []string{"\n"}
	if err := log.Validate(); err != nil {
		t.Fatal(err)
	}
	var places []string
	for _, result := range run.Results {
		at := result.Locations[0].PhysicalLocation
		places = append(places, fmt.Sprint(*at.ArtifactLocation.URI, ":", *at.Region.StartLine))
	}
	if got, want := strings.Join(places, " "), "a%20b.yaml:3 a%20b.yaml:1 stdin:1 crds/a.yaml:1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestJUnitIsRead(t *testing.T) {
	out, err := report.Formats["junit"].Render(sample)
	if err != nil {
		t.Fatal(err)
	}
	suites, err := junit.Ingest(out.Stdout)
	if want := (junit.Totals{Tests: 6, Passed: 4, Skipped: 1, Failed: 1}); err != nil || suites[0].Totals != want {
		t.Errorf("got %+v, %v; want %+v", suites, err, want)
	}
}
