package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// CRDs returns the CRDs that the cluster has in some API groups. Findings say why it could not be read.
func (c *Cluster) CRDs(ctx context.Context, groups []string) ([]*yamldoc.Document, diag.List, error) {
	ctx = logr.NewContext(ctx, logr.Discard())
	documents, err := c.readCRDs(ctx, groups)
	if err == nil || ctx.Err() != nil {
		return documents, nil, ctx.Err()
	}
	if obstacle, ok := c.obstacle(err); ok {
		return nil, diag.List{obstacle}, nil
	}
	return nil, nil, err
}

func (c *Cluster) readCRDs(ctx context.Context, groups []string) ([]*yamldoc.Document, error) {
	if err := c.greet(ctx); err != nil {
		return nil, err
	}
	var list metav1.PartialObjectMetadataList
	const namesOnly = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	reply, err := read(ctx, c.client.untyped.Get().AbsPath(crdsPath).SetHeader("Accept", namesOnly))
	if err == nil && json.Unmarshal(reply, &list) != nil {
		err = errNoAPIServer
	}
	if err != nil {
		return nil, err
	}
	var documents []*yamldoc.Document
	for _, item := range list.Items {
		if _, group, _ := strings.Cut(item.Name, "."); !slices.Contains(groups, group) {
			continue
		}
		reply, err := read(ctx, c.client.untyped.Get().AbsPath(crdsPath, item.Name))
		if err != nil {
			return nil, err
		}
		document := &yamldoc.Document{File: c.address}
		if json.Unmarshal(reply, &document.Value) != nil {
			return nil, errNoAPIServer
		}
		documents = append(documents, document)
	}
	return documents, nil
}
