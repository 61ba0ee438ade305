// Package bundle reads and writes bundles: sets of CRDs that are installed together.
//
// A bundle is read from a file, a folder of files, standard input, or a local or remote kustomization. It is written
// as one YAML file for each CRD, and a kustomization that lists them.
package bundle
