package verify

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"

	v1 "k8s.io/apiextensions-api/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

const (
	fieldManager = "crdpatch"
	crdAPIPath   = "/apis/apiextensions.k8s.io/v1"
	crdsPath     = crdAPIPath + "/customresourcedefinitions"
	// metadataOnly asks a server not to send a whole CRD back.
	metadataOnly = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"
)

// client talks to one server. Documents go untyped, so that the server sees every mistake in them.
type client struct {
	untyped rest.Interface
	// typed also reads replies in protobuf.
	typed rest.Interface
	crds  v1.CustomResourceDefinitionInterface
}

func newClient(config *rest.Config) (*client, error) {
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = rest.NoWarnings{} // They become findings.
	config.UserAgent = fieldManager
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	web := &http.Client{Transport: abandoning{transport}, Timeout: config.Timeout, CheckRedirect: refuseRedirect}
	typed, err := v1.NewForConfigAndClient(config, web)
	if err != nil {
		return nil, err
	}
	untyped, err := rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(config), web)
	return &client{untyped: untyped, typed: typed.RESTClient(), crds: typed.CustomResourceDefinitions()}, err
}

// sendStrictly writes value, and asks the server to refuse unknown fields.
func sendStrictly(ctx context.Context, request *rest.Request, value any) (rest.Result, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return rest.Result{}, err
	}
	result := request.Param("fieldValidation", metav1.FieldValidationStrict).Body(body).Do(ctx)
	return result, result.Error()
}

// write starts a request with a JSON body.
func (c *client) write(verb string, path ...string) *rest.Request {
	return c.untyped.Verb(verb).AbsPath(path...).Param("fieldManager", fieldManager).
		SetHeader("Content-Type", runtime.ContentTypeJSON)
}

// read returns the body of the reply to request. Unlike DoRaw, it keeps the server's words in an error.
func read(ctx context.Context, request *rest.Request) ([]byte, error) {
	result := request.Do(ctx)
	reply, _ := result.Raw()
	return reply, result.Error()
}

// replaced returns object with another value under a chain of keys, or none if value is nil. It copies only the maps
// on the way there, as documents are large and shared.
func replaced(object, value any, keys ...string) map[string]any {
	original, _ := object.(map[string]any)
	changed := map[string]any{}
	maps.Copy(changed, original)
	switch {
	case len(keys) > 1:
		changed[keys[0]] = replaced(changed[keys[0]], value, keys[1:]...)
	case value == nil:
		delete(changed, keys[0])
	default:
		changed[keys[0]] = value
	}
	return changed
}
