package embedded

import (
	"errors"
	"fmt"
	"os"
	goruntime "runtime"
	"time"

	"go.etcd.io/etcd/client/v3/kubernetes"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/etcd3"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/apiserver/pkg/storage/value/encrypt/identity"
	"k8s.io/client-go/tools/cache"
)

// MaxRequestBytes is etcd's default limit on one write, which the embedded etcd keeps.
const MaxRequestBytes = embed.DefaultMaxRequestBytes

const storagePrefix = "/registry"

// database is an etcd that is reached by function calls. Without a socket, no other process can reach it, and the
// length of the temporary folder's path does not matter.
type database struct {
	server *embed.Etcd
	client *kubernetes.Client
}

// quota sets how much address space etcd maps at the start, which is 10 GB by default. A bundle takes a small part of
// it.
const quota = 512 << 20

// abort takes the place of the panic or exit with which etcd's log ends the process.
type abort chan error

// OnWrite implements [zapcore.CheckWriteHook].
func (a abort) OnWrite(entry *zapcore.CheckedEntry, fields []zapcore.Field) {
	err := errors.New(entry.Message)
	for _, field := range fields {
		if cause, ok := field.Interface.(error); ok {
			err = fmt.Errorf("%w: %w", err, cause)
		}
	}
	select {
	case a <- fmt.Errorf("etcd: %w", err):
	default:
	}
	goruntime.Goexit()
}

func startEtcd(dir string, opts Options) (*database, error) {
	config := embed.NewConfig()
	config.Dir = dir
	config.ListenClientUrls = nil
	config.ListenPeerUrls = nil
	config.UnsafeNoFsync = true
	config.QuotaBackendBytes = quota
	// A lone member elects itself after one timeout.
	config.TickMs = 10
	config.ElectionMs = 50
	core := zapcore.NewNopCore()
	if opts.Verbose {
		core = zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), os.Stderr, zap.InfoLevel)
	}
	failed := make(abort, 1)
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.New(core, zap.WithPanicHook(failed),
		zap.WithFatalHook(failed)))

	ready := make(chan *embed.Etcd, 1)
	go func() {
		server, err := embed.StartEtcd(config)
		if err != nil {
			failed <- err
			return
		}
		<-server.Server.ReadyNotify()
		ready <- server
	}()
	select {
	case server := <-ready:
		client := &kubernetes.Client{Client: v3client.New(server.Server)}
		client.Kubernetes = client
		return &database{server: server, client: client}, nil
	case err := <-failed:
		return nil, err
	case <-time.After(startTimeout):
		return nil, fmt.Errorf("etcd is not ready after %v", startTimeout)
	}
}

func (d *database) stop() error {
	_ = d.client.Close() // A client without a connection always reports that it was cancelled.
	d.server.Close()
	return nil
}

// table stores the API server's objects in a database, in one encoding.
type table struct {
	*database
	codec runtime.Codec
	// copier is the codec through which the server copies the outcome of a dry run.
	copier runtime.Codec
}

// GetRESTOptions implements [generic.RESTOptionsGetter].
func (t table) GetRESTOptions(resource schema.GroupResource, _ runtime.Object) (generic.RESTOptions, error) {
	return generic.RESTOptions{
		StorageConfig:           storagebackend.NewDefaultConfig(storagePrefix, t.copier).ForResource(resource),
		ResourcePrefix:          resource.Group + "/" + resource.Resource,
		Decorator:               t.newStorage,
		DeleteCollectionWorkers: 1,
	}, nil
}

// newStorage is the API server's own etcd storage, without the watch cache and without dialling.
func (t table) newStorage(config *storagebackend.ConfigForResource, resourcePrefix string, _ generic.CacheKeyFunc,
	reverseKey storage.ReverseKeyFunc, newObject, newList func() runtime.Object, _ storage.AttrFunc,
	_ storage.IndexerFuncs, _ *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	versioner := storage.APIObjectVersioner{}
	store, err := etcd3.New(t.client, nil, t.codec, newObject, newList, reverseKey, config.Prefix, resourcePrefix,
		config.GroupResource,
		identity.NewEncryptCheckTransformer(), config.LeaseManagerConfig, etcd3.NewDefaultDecoder(t.codec, versioner),
		versioner)
	if err != nil {
		return nil, nil, err
	}
	return store, store.Close, nil
}
