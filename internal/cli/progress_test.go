package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/crdpatch/crdpatch/internal/progress"
)

func TestProgressShowsOnlyForLongWork(t *testing.T) {
	for work, want := range map[time.Duration]string{
		time.Second:                      "",
		quietTime + 100*time.Millisecond: "\r\x1b[Kreading files: 1 of 3 (2 s)\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			ctx, stop := showProgress(t.Context(), &terminal, quietTime)
			progress.Begin(ctx, "reading files", 3).Advance(1)
			time.Sleep(work)
			if stop(); terminal.String() != want {
				t.Errorf("after %v: got %q, want %q", work, &terminal, want)
			}
		})
	}
}
