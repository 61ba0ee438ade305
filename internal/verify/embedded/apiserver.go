package embedded

import (
	"errors"
	"net/http"

	"k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apiextensions-apiserver/pkg/generated/openapi"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/authentication/authenticator"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	openapinamer "k8s.io/apiserver/pkg/endpoints/openapi"
	genericserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/util/compatibility"
	"k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/client-go/rest"
)

// newAPIServer builds the server. It is never prepared to run, so it publishes no OpenAPI, which for large CRDs costs
// more than all the rest.
func newAPIServer(address string, loopback *rest.Config, etcd *database) (*genericserver.GenericAPIServer, error) {
	config := genericserver.NewRecommendedConfig(apiserver.Codecs)
	config.ExternalAddress = address
	config.EffectiveVersion = compatibility.DefaultBuildEffectiveVersion()
	config.MergedResourceConfig = apiserver.DefaultAPIResourceConfigSource()
	config.EnableIndex = false
	config.EnableMetrics = false
	config.EnableProfiling = false
	// Server-side apply takes its types from here.
	config.OpenAPIV3Config = genericserver.DefaultOpenAPIV3Config(openapi.GetOpenAPIDefinitions,
		openapinamer.NewDefinitionNamer(apiserver.Scheme))
	config.RESTOptionsGetter = table{etcd, CRDCodec(), crdCopier()}

	// Complete puts the loopback token in front of this authenticator. With none at all, it would serve anybody.
	config.Authentication.Authenticator = authenticator.RequestFunc(func(*http.Request) (*authenticator.Response, bool,
		error) {
		return nil, false, nil
	})
	config.Authorization.Authorizer = authorizerfactory.NewAlwaysAllowAuthorizer()
	loopback.ContentType = runtime.ContentTypeProtobuf
	config.LoopbackClientConfig = loopback

	server, err := (&apiserver.Config{
		GenericConfig: config,
		ExtraConfig: apiserver.ExtraConfig{
			CRDRESTOptionsGetter: table{etcd, unstructured.UnstructuredJSONScheme, unstructured.UnstructuredJSONScheme},
			AuthResolverWrapper: func(webhook.AuthenticationInfoResolver) webhook.AuthenticationInfoResolver {
				return noWebhooks{}
			},
		},
	}).Complete().New(genericserver.NewEmptyDelegate())
	if err != nil {
		return nil, err
	}
	return server.GenericAPIServer, nil
}

// noWebhooks keeps a CRD from making the server call out.
type noWebhooks struct{}

var errNoWebhooks = errors.New("the embedded server calls no webhook")

func (noWebhooks) ClientConfigFor(string) (*rest.Config, error) { return nil, errNoWebhooks }

func (noWebhooks) ClientConfigForService(_, _ string, _ int) (*rest.Config, error) {
	return nil, errNoWebhooks
}
