package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/report"
	"github.com/crdpatch/crdpatch/internal/waiver"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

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
func (r *reporter) reports(
	cmd *cobra.Command, job func(cmd *cobra.Command, args []string) (report.Result, error), moreFormats ...string,
) *cobra.Command {
	formats := append([]string{"text", "json"}, moreFormats...)
	cmd.Flags().StringVarP(&r.format, "output", "o", "text", "format: "+strings.Join(formats, ", "))
	// The flag exists.
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().BoolVar(&r.strict, "strict", false, "fail on warnings too")
	if cmd.Flag("config") == nil {
		cmd.Flags().StringVar(&r.configFile, "config", "",
			"the configuration file (default "+config.FileName+", if there is one)")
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
		res.Strict = r.strict
		res.Findings = r.waivers.Filter(res.Findings)
		res.Findings = waiver.Offer(append(res.Findings, r.waivers.Unused(res.Scope)...))
		if res.Incomplete {
			r.status = exitFailure
		} else if res.Failed() {
			r.status = exitFindings
		}
		return r.print(res)
	}
	return cmd
}

func (r *reporter) loadConfig(cmd *cobra.Command) (err error) {
	switch {
	case cmd.Name() == "init":
		r.config = &config.Config{}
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

// fail prints why a command could not do its job, and returns the exit status for that.
func (r *reporter) fail(err error) int {
	status := exitFailure
	findings := diag.List{diag.Errorf(diag.Position{}, "failure", "%v", err)}
	if usage, ok := errors.AsType[*diag.UsageError](err); ok {
		status = exitUsage
		findings = usage.Findings
	}
	if r.print(report.Result{Findings: findings}) != nil {
		return exitFailure
	}
	return status
}

func (r *reporter) print(res report.Result) error {
	res.Findings = res.Findings.Sorted()
	out, err := cmp.Or(report.Formats[r.format], report.Formats["text"]).Render(res)
	if err != nil {
		return err
	}
	if _, err := r.stderr.Write(out.Stderr); err != nil {
		return err
	}
	_, err = r.stdout.Write(out.Stdout)
	return err
}
