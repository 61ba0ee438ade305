// Package progress lets long work say how far it is, to whoever watches its context.
package progress

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Board lists the tasks that are under way.
type Board struct {
	mutex sync.Mutex
	tasks []*Task
}

// Task is work of a known number of steps.
type Task struct {
	board *Board
	doing string
	total int
	done  atomic.Int64
}

type key struct{}

// Watch returns a context whose tasks show on a new Board.
func Watch(ctx context.Context) (context.Context, *Board) {
	board := &Board{}
	return context.WithValue(ctx, key{}, board), board
}

// Begin starts a task, such as "reading files", which the caller must End.
func Begin(ctx context.Context, doing string, total int) *Task {
	board, watched := ctx.Value(key{}).(*Board)
	if !watched {
		board = &Board{}
	}
	task := &Task{board: board, doing: doing, total: total}
	board.mutex.Lock()
	defer board.mutex.Unlock()
	board.tasks = append(board.tasks, task)
	return task
}

// Advance counts steps as done.
func (t *Task) Advance(steps int) { t.done.Add(int64(steps)) }

// End takes the task off the board.
func (t *Task) End() {
	t.board.mutex.Lock()
	defer t.board.mutex.Unlock()
	t.board.tasks = slices.DeleteFunc(t.board.tasks, func(other *Task) bool { return other == t })
}

// String describes the oldest task.
func (b *Board) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch {
	case len(b.tasks) == 0:
		return "working"
	case b.tasks[0].total <= 1:
		return b.tasks[0].doing
	}
	return fmt.Sprintf("%s: %d of %d", b.tasks[0].doing, b.tasks[0].done.Load(), b.tasks[0].total)
}
