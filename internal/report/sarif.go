package report

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID  string        `json:"ruleId"`
		Level   diag.Severity `json:"level"`
		Message struct {
			Text string `json:"text"`
		} `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn,omitempty"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
)

// sarif is a SARIF 2.1.0 log, which code hosts show beside the lines.
type sarif struct{}

func (sarif) Render(r Result) (Output, error) {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver.Name = "crdpatch"
	run.Tool.Driver.Rules = []sarifRule{}
	for _, f := range r.Findings {
		if !slices.Contains(run.Tool.Driver.Rules, sarifRule{f.Code}) {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{f.Code})
		}
		result := sarifResult{RuleID: f.Code, Level: f.Severity}
		result.Message.Text = strings.TrimSpace(f.Message + "\n" + f.Hint)
		if f.File != "" {
			uri := url.URL{Path: filepath.ToSlash(f.File)}
			if filepath.IsAbs(f.File) {
				uri.Scheme = "file"
			}
			var location sarifLocation
			location.Physical.Artifact.URI = uri.String()
			location.Physical.Region.Line = f.Line
			location.Physical.Region.Column = f.Column
			result.Locations = []sarifLocation{location}
		}
		run.Results = append(run.Results, result)
	}
	return jsonOutput(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}
