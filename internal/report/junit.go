package report

import (
	"cmp"
	"encoding/xml"
	"maps"
	"slices"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
	}
	junitSuite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name      string        `xml:"name,attr"`
		ClassName string        `xml:"classname,attr"`
		Failure   *junitFailure `xml:"failure"`
		Skipped   *struct{}     `xml:"skipped"`
		Output    string        `xml:"system-out,omitempty"`
	}
	junitFailure struct {
		Message string `xml:"message,attr"`
		Type    string `xml:"type,attr"`
		Text    string `xml:",chardata"`
	}
)

// junit is a test report with a case for each file that was checked or has a finding.
type junit struct{}

func (junit) Render(r Result) (Output, error) {
	byFile := map[string]diag.List{}
	for _, file := range r.Files {
		byFile[file] = nil
	}
	for _, f := range r.Findings {
		byFile[f.File] = append(byFile[f.File], f)
	}
	suite := junitSuite{Name: "crdpatch", Tests: len(byFile)}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		list := byFile[file]
		c := junitCase{Name: diag.Printable(cmp.Or(file, "the run")), ClassName: "crdpatch", Output: findingLines(list)}
		if i := slices.IndexFunc(list, r.Fails); i >= 0 {
			c.Failure = &junitFailure{diag.Printable(list[i].Message), list[i].Code, c.Output}
			c.Output = ""
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, line := range r.Skipped {
		suite.Cases = append(suite.Cases,
			junitCase{Name: diag.Printable(line), ClassName: "crdpatch", Skipped: &struct{}{}})
		suite.Tests++
	}
	data, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return Output{Stdout: slices.Concat([]byte(xml.Header), data, []byte("\n"))}, err
}
