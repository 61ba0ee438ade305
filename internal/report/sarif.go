package report

import (
	"net/url"
	"os"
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
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   diag.Severity `json:"level"`
		Message sarifMessage  `json:"message"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
	sarifRule struct {
		ID string `json:"id"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     diag.Severity   `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn,omitempty"`
			} `json:"region"`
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
		result.Locations = []sarifLocation{r.locationOf(f.Position)}
		run.Results = append(run.Results, result)
	}
	invocation := sarifInvocation{Successful: !r.Incomplete}
	for _, line := range r.Skipped {
		invocation.Notifications = append(invocation.Notifications,
			sarifNotification{diag.Note, sarifMessage{"not checked: " + line}})
	}
	run.Invocations = []sarifInvocation{invocation}
	return jsonOutput(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// locationOf returns a path from the working folder, and a line: code scanning refuses a whole log for one result
// without. A finding about the run stands at its first file.
func (r Result) locationOf(at diag.Position) sarifLocation {
	if at.File == "" || strings.Contains(at.File, "://") {
		at = diag.Position{File: "crdpatch.yaml"}
		if len(r.Files) > 0 {
			at.File = r.Files[0]
		}
	}
	file := strings.Trim(at.File, "<>")
	if _, err := os.Lstat(file); err != nil && !filepath.IsAbs(file) {
		file = file[strings.LastIndex(file, ":")+1:] // It may be at a git revision.
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		working, _ := os.Getwd() // Without one, the path stays absolute.
		if relative, err := filepath.Rel(working, file); err == nil && filepath.IsLocal(relative) {
			uri.Path = filepath.ToSlash(relative)
		} else {
			uri.Scheme = "file"
		}
	}
	var location sarifLocation
	location.Physical.Artifact.URI = uri.String()
	location.Physical.Region.Line = max(at.Line, 1)
	location.Physical.Region.Column = at.Column
	return location
}
