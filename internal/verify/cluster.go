package verify

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// The codes of the findings that say why a cluster gave no verdict.
const (
	CodeUnreachable  = "cluster-unreachable"
	CodeTimeout      = "cluster-timeout"
	CodeUnauthorized = "cluster-unauthorized"
	CodeDenied       = "cluster-denied"
)

// Incomplete reports whether findings say that a cluster kept a check from running.
func Incomplete(findings diag.List) bool {
	return slices.ContainsFunc(findings, func(f diag.Finding) bool {
		return slices.Contains([]string{CodeUnreachable, CodeTimeout, CodeUnauthorized, CodeDenied}, f.Code)
	})
}

// Cluster is a server that somebody depends on. It is sent only reads and dry runs.
type Cluster struct {
	// Conversion, which may be nil, says which CRDs get a webhook from elsewhere.
	Conversion *config.Conversion

	client  *client
	address string
	timeout time.Duration
}

// NewCluster contacts nobody yet. settings.Timeout limits each later request.
func NewCluster(settings *rest.Config) (*Cluster, error) {
	settings = rest.CopyConfig(settings)
	settings.Wrap(func(next http.RoundTripper) http.RoundTripper { return readOnly{next} })
	settings.QPS = -1 // inParallel limits the load.
	c, err := newClient(settings)
	if err != nil {
		return nil, err
	}
	address := c.untyped.Get().AbsPath().URL()
	return &Cluster{client: c, address: address.Scheme + "://" + address.Host, timeout: settings.Timeout}, nil
}

// Address returns the server's scheme, host and port.
func (c *Cluster) Address() string { return c.address }

// eachCRD runs check on every CRD whose name can go into a request. A request that is denied ends the check of that
// CRD, and any other obstacle ends all.
func (c *Cluster) eachCRD(
	ctx context.Context, crds []*yamldoc.Document, check func(context.Context, *yamldoc.Document) (diag.List, error),
) (diag.List, error) {
	ctx = logr.NewContext(ctx, logr.Discard()) // client-go would log each failure that it returns.
	var findings diag.List
	err := c.greet(ctx)
	if err == nil {
		findings, err = inParallel(ctx, len(crds), func(ctx context.Context, i int) (diag.List, error) {
			if findings := checkName(crds[i]); findings != nil {
				return findings, nil
			}
			findings, err := check(ctx, crds[i])
			findings = about(crds[i], findings)
			if apierrors.IsForbidden(err) {
				return append(findings, c.denied(crds[i].Position(), err)), nil
			}
			return findings, err
		})
	}
	if err == nil || ctx.Err() != nil {
		return findings, ctx.Err()
	}
	if obstacle, ok := c.obstacle(err); ok {
		return append(findings, obstacle), nil
	}
	return findings, err
}

var errNoAPIServer = errors.New("what answers there is no Kubernetes API server")

// greet makes sure of the server, since from any other a "not found" would pass for a missing CRD.
func (c *Cluster) greet(ctx context.Context) error {
	reply, err := read(ctx, c.client.untyped.Get().AbsPath(crdAPIPath))
	var resources metav1.APIResourceList
	if apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) ||
		err == nil && (json.Unmarshal(reply, &resources) != nil || len(resources.APIResources) == 0) {
		return errNoAPIServer
	}
	return err
}

// obstacle words an error that lies with the cluster, or on the way there.
func (c *Cluster) obstacle(err error) (diag.Finding, bool) {
	var nowhere diag.Position
	network, onNetwork := errors.AsType[net.Error](err)
	_, fromServer := errors.AsType[*apierrors.StatusError](err)
	switch {
	case apierrors.IsUnauthorized(err):
		return diag.Errorf(nowhere, CodeUnauthorized, "%s does not accept the credentials (401)", c.address).
			WithHint("log in again, or choose another user with --context"), true
	case apierrors.IsForbidden(err):
		return c.denied(nowhere, err), true
	case apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) || errors.Is(err, context.DeadlineExceeded) ||
		onNetwork && network.Timeout():
		return diag.Errorf(nowhere, CodeTimeout, "%s did not answer in time: the limit is %v for each request",
			c.address, c.timeout).
			WithHint("check the network and any credential plugin, or raise --timeout"), true
	case onNetwork || fromServer || errors.Is(err, errNoAPIServer):
		if request, ok := errors.AsType[*url.Error](err); ok {
			err = request.Err
		}
		return diag.Errorf(nowhere, CodeUnreachable, "cannot reach the cluster at %s: %s", c.address,
			servererr.Shortened(err.Error())).
			WithHint("check that it is up, and the server and certificate authority in the kubeconfig"), true
	}
	return diag.Finding{}, false
}

func (c *Cluster) denied(at diag.Position, err error) diag.Finding {
	return diag.Errorf(at, CodeDenied, "%s denies the request (403): %s", c.address, servererr.Shortened(err.Error())).
		WithHint("a dry run needs get, patch and create on CRDs; --installed needs get on CRDs and list on their resources")
}
