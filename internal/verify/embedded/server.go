// Package embedded runs a throwaway apiextensions-apiserver, the part of Kubernetes that serves CRDs and their
// resources, over an etcd in the same process.
//
// The server listens on one loopback port, answers only callers with its random token, and calls nobody. etcd opens no
// socket at all.
package embedded

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	genericserver "k8s.io/apiserver/pkg/server"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
)

// startTimeout limits each wait of a start, which takes a fraction of a second on an idle machine.
const startTimeout = time.Minute

// Options are the settings of Start.
type Options struct {
	// Verbose lets the server and etcd log to standard error. Without it Start silences klog, which is one for the
	// whole process, for good.
	Verbose bool
}

// Server is a running API server.
type Server struct {
	config *rest.Config
	etcd   *database
	// undo holds what Stop must do, last first.
	undo []func() error
}

var silenceKlog = sync.OnceFunc(func() { klog.SetLogger(logr.Discard()) })

// Start returns a server that is ready and holds no CRD. The caller must Stop it. Several can run at once.
func Start(ctx context.Context, opts Options) (*Server, error) {
	if !opts.Verbose {
		silenceKlog()
	}
	s := &Server{}
	if err := s.start(ctx, opts); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the embedded API server: %w", err), s.Stop())
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, opts Options) error {
	dir, err := os.MkdirTemp("", "crdpatch-")
	if err != nil {
		return err
	}
	s.undo = append(s.undo, func() error { return os.RemoveAll(dir) })

	etcd, err := startEtcd(dir, opts)
	if err != nil {
		return err
	}
	s.etcd = etcd
	s.undo = append(s.undo, etcd.stop)

	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	// Plain HTTP, since nothing leaves the machine and making certificates would double the time to start.
	s.config = &rest.Config{
		Host: "http://" + listener.Addr().String(), BearerToken: rand.Text(), QPS: -1, DisableCompression: true,
	}
	api, err := newAPIServer(listener.Addr().String(), s.Config(), etcd)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	web := &http.Server{Handler: api.Handler, ReadHeaderTimeout: startTimeout, ErrorLog: klog.NewStandardLogger("INFO")}
	go func() { _ = web.Serve(listener) }() // Serve returns only once it is closed.
	s.undo = append(s.undo, func() error {
		defer api.Destroy()
		return web.Close()
	})

	if err := s.startControllers(context.WithoutCancel(ctx), api); err != nil {
		return err
	}
	return ctx.Err()
}

// startControllers cancels the controllers only once they are up: a start-up hook that is cancelled ends the process.
func (s *Server) startControllers(ctx context.Context, api *genericserver.GenericAPIServer) error {
	stopping := make(chan struct{})
	api.RunPostStartHooks(wait.ContextForChannel(stopping))
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for name, ready := range api.MuxAndDiscoveryCompleteSignals() {
		select {
		case <-ready:
		case <-ctx.Done():
			return fmt.Errorf("%s after %v", name, startTimeout)
		}
	}
	s.undo = append(s.undo, func() error {
		close(stopping)
		return nil
	})
	return nil
}

// Config returns the way to reach the server, with full rights.
func (s *Server) Config() *rest.Config { return rest.CopyConfig(s.config) }

// Stop ends the server, without waiting for open requests, and removes its files. A second call does nothing.
func (s *Server) Stop() error {
	var errs []error
	for _, undo := range slices.Backward(s.undo) {
		errs = append(errs, undo())
	}
	s.undo = nil
	return errors.Join(errs...)
}
