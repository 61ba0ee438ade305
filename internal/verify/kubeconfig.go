package verify

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/crdpatch/crdpatch/internal/check/servererr"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// CodeKubeconfig is the code of a kubeconfig that names no usable cluster.
const CodeKubeconfig = "kubeconfig"

// LoadKubeconfig returns the way to the cluster of a context in file, or of its current one if contextName is "".
// Unlike kubectl it falls back on nothing: no variable, no other file, no service account and no default address. Its
// errors are [diag.UsageError]s.
func LoadKubeconfig(file, contextName string) (*rest.Config, error) {
	unusable := func(hint, format string, args ...any) (*rest.Config, error) {
		return nil, &diag.UsageError{Findings: diag.List{diag.Errorf(diag.Position{File: file}, CodeKubeconfig, format,
			args...).WithHint(hint)}}
	}
	kubeconfig, err := clientcmd.LoadFromFile(file)
	if err == nil {
		err = clientcmd.ResolveLocalPaths(kubeconfig)
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return unusable("", "cannot read the kubeconfig: %v", unreadable.Err)
	} else if err != nil {
		return unusable("", "not a kubeconfig: %s", servererr.Shortened(err.Error()))
	}

	contextName = cmp.Or(contextName, kubeconfig.CurrentContext)
	choose := "pass --context with one of: " + strings.Join(slices.Sorted(maps.Keys(kubeconfig.Contexts)), ", ")
	chosen := kubeconfig.Contexts[contextName]
	switch {
	case len(kubeconfig.Contexts) == 0:
		return unusable("", "the kubeconfig has no context")
	case contextName == "":
		return unusable(choose, "the kubeconfig has no current context")
	case chosen == nil:
		return unusable(choose, "the kubeconfig has no context %q", contextName)
	case kubeconfig.Clusters[chosen.Cluster] == nil || kubeconfig.Clusters[chosen.Cluster].Server == "":
		return unusable(fmt.Sprintf("give the cluster %q a server", chosen.Cluster),
			"the context %q leads to no server", contextName)
	}

	config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, contextName, &clientcmd.ConfigOverrides{}, nil).
		ClientConfig()
	if err == nil {
		// An address or a certificate that cannot be parsed shows only when a client is made.
		_, err = newClient(config)
	}
	if err != nil {
		return unusable("", "the context %q cannot be used: %v", contextName, err)
	}
	return config, nil
}
