package yamldoc

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/progress"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

const (
	// batchFiles keeps the processors busy, and the documents in memory to a few megabytes.
	batchFiles = 256
	// chunkBytes is as much of a long stream as is parsed at once.
	chunkBytes = 256 << 10
)

// Batch is some whole documents, and what was wrong in reading them.
type Batch struct {
	Documents []*Document
	Findings  diag.List
}

// ReadInBatches reads files in memory that grows neither with their number nor with their length. It reads the next
// batch while use has one.
func ReadInBatches(ctx context.Context, files []string, stdin io.Reader, use func(Batch) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	batches := make(chan Batch)
	go func() {
		defer close(batches)
		produce(ctx, files, stdin, func(b Batch) bool {
			select {
			case batches <- b:
				return true
			case <-ctx.Done():
				return false
			}
		})
	}()
	for {
		select {
		case <-ctx.Done(): // Nothing interrupts a read from a terminal or a pipe.
			return ctx.Err()
		case b, more := <-batches:
			if !more {
				return ctx.Err()
			}
			if err := use(b); err != nil {
				return err
			}
		}
	}
}

func produce(ctx context.Context, files []string, stdin io.Reader, yield func(Batch) bool) {
	task := progress.Begin(ctx, "going through files", len(files))
	defer task.End()
	for some := range slices.Chunk(files, batchFiles) {
		parts := make([]Batch, len(some))
		isLong := make([]bool, len(some))
		// It fails only if ctx ends, and then so does yield.
		_ = parallel.Each(ctx, "reading files", len(some), func(i int) error {
			parts[i], isLong[i] = readShort(some[i])
			return nil
		})
		var short Batch
		for _, part := range parts {
			short.Documents = append(short.Documents, part.Documents...)
			short.Findings = append(short.Findings, part.Findings...)
		}
		if !yield(short) {
			return
		}
		for i, file := range some {
			if isLong[i] && !readLong(file, stdin, yield) {
				return
			}
		}
		task.Advance(len(some))
	}
}

// readShort reports whether a file is too long for it, or of unknown length.
func readShort(path string) (Batch, bool) {
	if path == Stdin {
		return Batch{}, true
	}
	info, err := os.Stat(path)
	if err == nil && (info.Size() > chunkBytes || !info.Mode().IsRegular()) {
		return Batch{}, true
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return Batch{Findings: unreadable(path, err)}, false
	}
	documents, findings := Parse(path, data)
	return Batch{documents, findings}, false
}

// readLong cuts a stream before a line "---", as kubectl does. It reports whether yield wants more.
func readLong(path string, reader io.Reader, yield func(Batch) bool) bool {
	if path == Stdin {
		path = StdinName
	} else {
		file, err := os.Open(path)
		if err != nil {
			return yield(Batch{Findings: unreadable(path, err)})
		}
		defer file.Close()
		reader = file
	}
	lines := bufio.NewReaderSize(reader, 64<<10)
	var chunk []byte
	linesAbove := 0
	flush := func() bool {
		documents, findings := parseAt(path, chunk, linesAbove)
		linesAbove += bytes.Count(chunk, []byte("\n"))
		chunk = make([]byte, 0, 2*chunkBytes)
		return yield(Batch{documents, findings})
	}
	for {
		line, err := lines.ReadSlice('\n')
		isCut := len(chunk) >= chunkBytes && chunk[len(chunk)-1] == '\n' && bytes.HasPrefix(line, []byte("---"))
		if isCut && !flush() {
			return false
		}
		chunk = append(chunk, line...)
		switch {
		case errors.Is(err, io.EOF) || len(chunk) > MaxBytes:
			return flush()
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return yield(Batch{Findings: unreadable(path, err)})
		}
	}
}
