package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// result is what a command has to say.
type result struct {
	findings diag.List
	// summary is printed after the findings, in text output only.
	summary []string
	// escaped follows the summary as it is: whoever sets it has escaped what came from input.
	escaped string
	// details joins the findings in JSON output.
	details map[string]any
}

// reporter prints a command's result and decides the exit status.
type reporter struct {
	stdout, stderr io.Writer
	format         string
	strict         bool
	started        bool
	status         int
}

// reports makes cmd run job and print its result, and gives it the flags for that.
func (r *reporter) reports(cmd *cobra.Command, job func(cmd *cobra.Command, args []string) (result, error)) *cobra.Command {
	formats := []string{"text", "json"}
	cmd.Flags().StringVarP(&r.format, "output", "o", "text", "format: "+strings.Join(formats, ", "))
	cmd.Flags().BoolVar(&r.strict, "strict", false, "fail on warnings too")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r.started = true
		if !slices.Contains(formats, r.format) {
			return diag.Usagef("--output is one of %s, not %q", strings.Join(formats, ", "), r.format)
		}
		res, err := job(cmd, args)
		if err != nil {
			return err
		}
		if r.fails(res.findings) {
			r.status = exitFindings
		}
		return r.print(res)
	}
	return cmd
}

func (r *reporter) fails(findings diag.List) bool {
	return findings.HasErrors() || r.strict && findings.Count(diag.Warning) > 0
}

// fail prints why a command could not do its job, and returns the exit status for that.
func (r *reporter) fail(err error) int {
	status, findings := exitFailure, diag.List{diag.Errorf(diag.Position{}, "failure", "%v", err)}
	if usage, ok := errors.AsType[*diag.UsageError](err); ok {
		status, findings = exitUsage, usage.Findings
	}
	if r.print(result{findings: findings}) != nil {
		return exitFailure
	}
	return status
}

func (r *reporter) print(res result) error {
	findings := append(diag.List{}, res.findings.Sorted()...)
	if r.format == "json" {
		document := map[string]any{"findings": findings}
		maps.Copy(document, res.details)
		encoder := json.NewEncoder(r.stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(document)
	}
	var text strings.Builder
	for _, f := range findings {
		// Indented, a line feed in a message cannot pass for another finding.
		fmt.Fprintln(&text, strings.ReplaceAll(f.String(), "\n", "\n    "))
		if f.Hint != "" {
			fmt.Fprintln(&text, "    hint:", strings.ReplaceAll(f.Hint, "\n", "\n    "))
		}
	}
	if _, err := io.WriteString(r.stderr, diag.Printable(text.String())); err != nil {
		return err
	}
	for _, line := range res.summary {
		if _, err := fmt.Fprintln(r.stdout, diag.Printable(line)); err != nil {
			return err
		}
	}
	_, err := io.WriteString(r.stdout, res.escaped)
	return err
}
