package helm

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"

	"github.com/crdpatch/crdpatch/internal/fit"
	"github.com/crdpatch/crdpatch/internal/parallel"
	"github.com/crdpatch/crdpatch/internal/render/crdyaml"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

const (
	// room is the gzipped bytes that a Secret of 1 MiB holds as base64, less a share for the rest of the release.
	room = 1<<20/4*3 - 24_000
	// Budgets are tried in this many steps, so that most changes to an API leave the budget as it is.
	steps = 32
)

// Budget returns the largest budget for each CRD, up to most, under which the release fits in its Secret.
func Budget(ctx context.Context, crds []*schema.Unrolled, most int) (int, error) {
	// fits is the highest step that is known to fit, and over the lowest that is known not to. At low and below, either
	// the release fits or a CRD cannot be made that small.
	fits := 0
	low := 0
	over := steps + 1
	for step := steps; over-low > 1; {
		size, largest, err := releaseSize(ctx, crds, most*step/steps)
		_, tooSmall := errors.AsType[*fit.TooLargeError](err)
		switch {
		case tooSmall && step < steps:
			low = step
			step = (step + over) / 2
			continue
		case err != nil:
			return 0, err
		case size <= room:
			fits = step
			low = step
		default:
			over = step
		}
		// The size is about proportional to that of the largest CRD.
		step = min(max(largest*steps/most*room/size, low+1), over-1)
	}
	switch {
	case over <= steps/4 && most > steps*steps:
		return Budget(ctx, crds, most*over/steps) // In finer steps.
	case fits == 0:
		return 0, errors.New("the CRDs are too many for Helm's release Secret, even with every object open")
	}
	return most * fits / steps, nil
}

// releaseSize returns the gzipped bytes that the CRDs add to a release under a budget, and the size of the largest.
func releaseSize(ctx context.Context, crds []*schema.Unrolled, budget int) (size, largest int, err error) {
	sizes := make([]int, len(crds))
	reports := make([]fit.Report, len(crds))
	err = parallel.Each(ctx, "measuring the chart", len(crds), func(i int) (err error) {
		var crd *schema.Unrolled
		crd, reports[i], err = fit.Fit(crds[i], fit.Budget{Bytes: budget})
		if err != nil {
			return err
		}
		// The release is JSON that holds the manifest as a string. Helm's own level packs it a little tighter.
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		err = errors.Join(json.NewEncoder(packer).Encode(string(crdyaml.JSON(crd))), packer.Close())
		sizes[i] = packed.Len() + kindOverhead
		return err
	})
	for i := range crds {
		size += sizes[i]
		largest = max(largest, reports[i].Size)
	}
	return size, largest, err
}

// kindOverhead is the gzipped bytes of a CRD's template and values, generously.
const kindOverhead = 300
