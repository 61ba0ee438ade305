// Package crdpatch is the pipeline behind the command: it loads CRDs, runs the passes on them, and plans the files of
// every output. Nothing is written before [Plan.Write].
//
// A program starts with [FromGo] or [FromFiles], may add a [Pass] of its own, and calls [API.Plan].
package crdpatch
