// Package parallel spreads a loop over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/crdpatch/crdpatch/internal/progress"
)

// Each calls do for each index below count, starting them in order, until a call fails or ctx ends. doing names the
// work in a report of progress. Unlike a goroutine for each index, its workers keep the stacks that they have grown.
func Each(ctx context.Context, doing string, count int, do func(i int) error) error {
	task := progress.Begin(ctx, doing, count)
	defer task.End()
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := do(i); err != nil {
					return err
				}
				task.Advance(1)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}
