// Package v1alpha1 implements the wire format of argoproj.io/v1alpha1, the API
// of Argo Workflows. It holds the fields of both v3.7 and v4.1, because the API
// server prunes from stored objects any field that a CRD leaves out.
//
// Field comments become the descriptions in the CRDs, where every byte counts
// against a size limit: keep them short, and write them for a reader of
// kubectl explain.
//
// The API server multiplies the cost of a CEL rule by the number of places
// where it could apply, so the rules avoid list macros and regular expressions.
// One relies on a pattern for that: a DAG task's name starts with a letter or a
// digit, and of those only the digits sort before "A".
//
// What markers cannot say about imported types, such as the optional name of a
// template's container, is in crdpatch.yaml.
//
// +groupName=argoproj.io
// +kubebuilder:object:generate=true
package v1alpha1

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object paths=.
