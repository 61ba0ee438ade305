// Package parity compares crdpatch with controller-gen on large public APIs. It is a module of its own, so that they
// stay out of crdpatch's dependencies.
package parity
