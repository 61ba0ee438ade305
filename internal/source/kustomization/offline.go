package kustomization

import (
	"io"
	"log"
	"net/http"
	"os"
)

// kustomize has no settings for what is in this file, so each function changes the process until its result is called.

type refusingTransport struct{}

func (refusingTransport) RoundTrip(*http.Request) (*http.Response, error) { return nil, ErrRemote }

// goOffline stops both ways in which kustomize fetches. It catches a URL wherever that is written, such as in the file
// of a built-in transformer.
func goOffline() (restore func()) {
	const allowed = "GIT_ALLOW_PROTOCOL"
	transport := http.DefaultTransport
	protocols, isSet := os.LookupEnv(allowed)
	http.DefaultTransport = refusingTransport{}
	_ = os.Setenv(allowed, "none") // The name is valid.
	return func() {
		http.DefaultTransport = transport
		_ = os.Unsetenv(allowed)
		if isSet {
			_ = os.Setenv(allowed, protocols)
		}
	}
}

// silence drops kustomize's remarks on deprecated keys, which name no file.
func silence() (restore func()) {
	stderr := os.Stderr
	logged := log.Writer()
	os.Stderr = nil // A write to a nil file fails, and kustomize does not look.
	log.SetOutput(io.Discard)
	return func() {
		os.Stderr = stderr
		log.SetOutput(logged)
	}
}
