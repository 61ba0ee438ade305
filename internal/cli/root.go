// Package cli is the command line: one file for each command, and the rendering of findings.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The exit statuses.
const (
	exitOK       = 0
	exitFindings = 1
	exitUsage    = 2
	exitFailure  = 3
)

// version is set by the linker in a release archive.
var version string

// moduleVersion is what go install or go build took from the tag or commit.
func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Main runs the command in os.Args and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer context.AfterFunc(ctx, exitSoon)()

	// Never touched, so it takes no memory. It spares a short run the collections of a small heap.
	ballast := make([]byte, 48<<20)
	defer runtime.KeepAlive(ballast)

	out := &reporter{stdout: os.Stdout, stderr: os.Stderr, format: "text"}
	root := &cobra.Command{
		Use:   "crdpatch",
		Short: "Turn Go API types into CRDs that install, lose no data and catch mistakes",
		Example: `  crdpatch init
  crdpatch generate
  crdpatch verify`,
		Version:       cmp.Or(version, moduleVersion()),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(initCommand(out), generateCommand(out), verifyCommand(out), patchCommand(out), validateCommand(out),
		inspectCommand(out), diffCommand(out),
		explainCommand(out), docsCommand(out))

	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(crdpatch completion bash)"
	}

	err := root.ExecuteContext(ctx)
	if err == nil {
		return out.status
	}
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	} else if !out.started {
		// Cobra refused the command line before any command ran.
		err = diag.Usagef("%s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return out.fail(err)
}

// exitSoon ends an interrupted run that is stuck in a library which cannot be cancelled. No file is ever half-written.
func exitSoon() {
	const timeToCleanUp = 1500 * time.Millisecond
	time.Sleep(timeToCleanUp)
	fmt.Fprintln(os.Stderr, "error: interrupted [failure]")
	os.Exit(exitFailure)
}
