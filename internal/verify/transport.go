package verify

import (
	"fmt"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// readOnly is a transport that passes only reads and dry runs, so that no mistake of ours can change a cluster.
type readOnly struct{ next http.RoundTripper }

func (t readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet && request.URL.Query().Get("dryRun") != metav1.DryRunAll {
		return nil, fmt.Errorf("refusing to send a %s that is no dry run", request.Method)
	}
	return t.next.RoundTrip(request)
}

// abandoning is a transport that returns when its request is cancelled, which a credential plugin does not notice.
type abandoning struct{ next http.RoundTripper }

func (t abandoning) RoundTrip(request *http.Request) (*http.Response, error) {
	type outcome struct {
		response *http.Response
		err      error
	}
	done := make(chan outcome, 1)
	go func() {
		response, err := t.next.RoundTrip(request) //nolint:bodyclose // The caller closes it, or the cancellation does.
		done <- outcome{response, err}
	}()
	select {
	case o := <-done:
		return o.response, o.err
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
}

// refuseRedirect keeps requests, and the credentials on them, from a server that nobody named.
func refuseRedirect(request *http.Request, _ []*http.Request) error {
	return fmt.Errorf("it redirects to %s, which is not followed", request.URL.Host)
}
