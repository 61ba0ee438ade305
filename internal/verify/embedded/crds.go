package embedded

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"go.etcd.io/etcd/client/v3/kubernetes"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-api/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

// CRDCodec returns the encoding in which kube-apiserver keeps CRDs in etcd, and which decides their size there.
func CRDCodec() runtime.Codec {
	return apiserver.Codecs.LegacyCodec(v1beta1.SchemeGroupVersion, apiextensionsv1.SchemeGroupVersion)
}

// CRDKey returns the key of a CRD in etcd.
func CRDKey(name string) string {
	return storagePrefix + "/" + apiextensions.GroupName + "/customresourcedefinitions/" + name
}

// crdCopier is many times faster than CRDCodec, whose decoder rereads each level of a schema.
func crdCopier() runtime.Codec {
	serializer := protobuf.NewSerializer(apiserver.Scheme, apiserver.Scheme)
	return apiserver.Codecs.CodecForVersions(serializer, serializer, apiextensionsv1.SchemeGroupVersion,
		runtime.InternalGroupVersioner)
}

// Overwrite puts crd into etcd as the server would, in place of the CRD with its name and resourceVersion, and the
// server then serves it. Nothing validates it again, so it must be the outcome of a dry run.
func (s *Server) Overwrite(ctx context.Context, crd apiextensions.CustomResourceDefinition) error {
	revision, err := strconv.ParseInt(crd.ResourceVersion, 10, 64)
	if err != nil {
		return fmt.Errorf("overwriting %s: %w", crd.Name, err)
	}
	crd.ResourceVersion = ""
	encoded, err := runtime.Encode(CRDCodec(), &crd)
	if err != nil {
		return err
	}
	put, err := s.etcd.client.OptimisticPut(ctx, CRDKey(crd.Name), encoded, revision,
		kubernetes.PutOptions{GetOnFailure: true})
	if err == nil && !put.Succeeded {
		return apierrors.NewConflict(apiextensions.Resource("customresourcedefinitions"), crd.Name,
			errors.New("it has changed"))
	}
	return err
}
