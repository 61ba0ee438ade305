package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/format"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// result is what a command has to say.
type result struct {
	findings diag.List
	// summary is printed after the findings, in text output only.
	summary []string
	// escaped follows the summary as it is: whoever sets it has escaped what came from input.
	escaped string
	// files are those that were checked, for the formats that also list what passed.
	files []string
	// details joins the findings in JSON output.
	details map[string]any
	// scope is what the run could have found. It is empty for a run that did not get far enough to tell.
	scope waiver.Scope
	// incomplete says that the findings tell of a failure of the environment.
	incomplete bool
}

// reporter prints a command's result and decides the exit status.
type reporter struct {
	stdout, stderr io.Writer
	format         string
	strict         bool
	started        bool
	status         int
	configFile     string
	// config is that of the running command, and waivers are its waivers.
	config  *config.Config
	waivers *waiver.Set
}

// reports makes cmd run job and print its result, and gives it the flags for that.
func (r *reporter) reports(cmd *cobra.Command, job func(cmd *cobra.Command, args []string) (result, error), moreFormats ...string) *cobra.Command {
	formats := append([]string{"text", "json"}, moreFormats...)
	cmd.Flags().StringVarP(&r.format, "output", "o", "text", "format: "+strings.Join(formats, ", "))
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // The flag exists.
	cmd.Flags().BoolVar(&r.strict, "strict", false, "fail on warnings too")
	if cmd.Flag("config") == nil {
		cmd.Flags().StringVar(&r.configFile, "config", "", "the configuration file (default "+config.FileName+", if there is one)")
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r.started = true
		if !slices.Contains(formats, r.format) {
			return diag.Usagef("--output is one of %s, not %q", strings.Join(formats, ", "), r.format)
		}
		if err := r.loadConfig(cmd); err != nil {
			return err
		}
		stopProgress := func() {}
		if isTerminal(os.Stderr) {
			var ctx context.Context
			ctx, stopProgress = showProgress(cmd.Context(), r.stderr, quietTime)
			cmd.SetContext(ctx)
		}
		res, err := job(cmd, args)
		stopProgress()
		if err != nil {
			return err
		}
		res.findings = waiver.Offer(r.unwaived(res.findings, res.scope))
		if res.incomplete {
			r.status = exitFailure
		} else if r.fails(res.findings) {
			r.status = exitFindings
		}
		return r.print(res)
	}
	return cmd
}

func (r *reporter) loadConfig(cmd *cobra.Command) (err error) {
	switch {
	case r.configFile != "":
		r.config, err = config.Load(r.configFile)
	case cmd.Flag("config").Changed:
		err = diag.Usagef("--config is empty")
	case cmd.Name() == "patch":
		r.config = &config.Config{} // crdpatch.yaml is about the project's own API.
	default:
		r.config, err = config.LoadDefault()
	}
	if err == nil {
		r.waivers = waiver.NewSet(r.config.Waivers)
	}
	return err
}

// unwaived returns the findings that no waiver accepts, and a warning for each waiver in scope that accepts none.
func (r *reporter) unwaived(findings diag.List, scope waiver.Scope) diag.List {
	findings = r.waivers.Filter(findings)
	return append(findings, r.waivers.Unused(scope)...)
}

func (r *reporter) fails(findings diag.List) bool {
	findings = r.waivers.Filter(findings)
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

func (r *reporter) print(res result) (err error) {
	findings := append(diag.List{}, res.findings.Sorted()...)
	var out []byte
	switch r.format {
	case "json":
		document := map[string]any{"findings": findings}
		maps.Copy(document, res.details)
		out, err = format.JSON(document)
	case "sarif":
		out, err = format.SARIF(findings)
	case "junit":
		out, err = format.JUnit(findings, res.files, r.fails)
	default:
		_, err = io.WriteString(r.stderr, format.Text(findings))
		for _, line := range res.summary {
			out = fmt.Appendln(out, diag.Printable(line))
		}
		out = append(out, res.escaped...)
	}
	if err == nil {
		_, err = r.stdout.Write(out)
	}
	return err
}
