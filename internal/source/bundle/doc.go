// Package bundle reads bundles: sets of CRDs that are installed together.
//
// A bundle is read from a file, a folder of files, standard input, or a local or remote kustomization.
package bundle
