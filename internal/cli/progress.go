package cli

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/crdpatch/crdpatch/internal/progress"
)

// quietTime is how long work may take before its progress is shown.
const quietTime = 2 * time.Second

// showProgress keeps one line of a terminal up to date with the work under the context that it returns, from delay on.
// stop clears the line.
func showProgress(ctx context.Context, terminal io.Writer, delay time.Duration) (_ context.Context, stop func()) {
	const clearLine = "\r\x1b[K"
	ctx, board := progress.Watch(ctx)
	start := time.Now()
	stopped := make(chan struct{})
	var shown sync.WaitGroup
	shown.Go(func() {
		for wait, last := delay, ""; ; wait, last = 200*time.Millisecond, clearLine {
			select {
			case <-stopped:
				_, _ = io.WriteString(terminal, last) // A broken terminal shows when the result is printed.
				return
			case <-time.After(wait):
				_, _ = fmt.Fprintf(terminal, "%s%s (%.0f s)", clearLine, board, time.Since(start).Seconds())
			}
		}
	})
	return ctx, func() {
		close(stopped)
		shown.Wait()
	}
}
