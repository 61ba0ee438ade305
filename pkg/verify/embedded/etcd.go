package embedded

import (
	"fmt"
	"time"

	"go.etcd.io/etcd/client/v3/kubernetes"
	"go.etcd.io/etcd/server/v3/embed"
	"go.etcd.io/etcd/server/v3/etcdserver/api/v3client"
	"go.uber.org/zap"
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

func startEtcd(dir string, verbose bool) (*database, error) {
	config := embed.NewConfig()
	config.Dir = dir
	config.ListenClientUrls, config.ListenPeerUrls = nil, nil
	config.UnsafeNoFsync = true
	// A lone member elects itself after one timeout.
	config.TickMs, config.ElectionMs = 10, 50
	if !verbose {
		config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())
	}
	server, err := embed.StartEtcd(config)
	if err != nil {
		return nil, err
	}
	select {
	case <-server.Server.ReadyNotify():
	case <-time.After(startTimeout):
		server.Close()
		return nil, fmt.Errorf("etcd is not ready after %v", startTimeout)
	}
	client := &kubernetes.Client{Client: v3client.New(server.Server)}
	client.Kubernetes = client
	return &database{server: server, client: client}, nil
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
	reverseKey storage.ReverseKeyFunc, newObject, newList func() runtime.Object, _ storage.AttrFunc, _ storage.IndexerFuncs, _ *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	versioner := storage.APIObjectVersioner{}
	store, err := etcd3.New(t.client, nil, t.codec, newObject, newList, reverseKey, config.Prefix, resourcePrefix, config.GroupResource,
		identity.NewEncryptCheckTransformer(), config.LeaseManagerConfig, etcd3.NewDefaultDecoder(t.codec, versioner), versioner)
	if err != nil {
		return nil, nil, err
	}
	return store, store.Close, nil
}
