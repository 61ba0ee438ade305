package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

// Apply is how objects are sent to the server.
type Apply int8

// The ways.
const (
	ClientSide Apply = iota
	ServerSide
)

// serverFields is about what the server adds to an object and its key.
const serverFields = 300

// checkSize holds an object to etcd's limit, and under a client-side apply to that of the annotation which copies it.
func checkSize(d *yamldoc.Document, apply Apply) diag.List {
	// An escape takes six bytes at most, so nearly every object needs no measuring.
	if 6*roughSize(d.Value) < schema.AnnotationLimit/2 {
		return nil
	}
	object := maps.Clone(d.Value.(map[string]any))
	metadata, _ := object["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	if annotations != nil {
		annotations = maps.Clone(annotations)
		delete(annotations, corev1.LastAppliedConfigAnnotation)
		metadata = maps.Clone(metadata)
		metadata["annotations"] = annotations
		object["metadata"] = metadata
	}
	text, _ := json.Marshal(object) // It was read from JSON.
	copied := len(text) + len(corev1.LastAppliedConfigAnnotation) + len(`,"annotations":{}`)
	for key, value := range annotations {
		copied += len(key) + len(fmt.Sprint(value))
	}

	// Under either of these options, Argo CD sends the object without the copy.
	syncOptions := d.Text("metadata", "annotations", "argocd.argoproj.io/sync-options")
	isCopied := apply == ClientSide && !strings.Contains(syncOptions, "ServerSideApply=true") &&
		!strings.Contains(syncOptions, "Replace=true")
	switch {
	case len(text)+serverFields > schema.EtcdLimit:
		return diag.List{diag.Errorf(d.Position(), "object-too-large",
			"its %s bytes are too many for etcd, which takes %s",
			diag.Number(len(text)), diag.Number(schema.EtcdLimit)).WithSubject("too many for etcd").
			WithHint("split it into several objects")}
	case isCopied && copied > schema.AnnotationLimit:
		return diag.List{diag.Errorf(d.Position(), "object-too-large",
			"its %s bytes are too many for plain kubectl apply, which copies it into an annotation of at most %s",
			diag.Number(len(text)), diag.Number(schema.AnnotationLimit)).
			WithSubject("too many for plain kubectl apply").
			WithHint("if you use server-side apply, as Flux does, pass --server-side")}
	}
	return nil
}

func roughSize(value any) int {
	size := 4
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += roughSize(item)
		}
	case map[string]any:
		for key, item := range value {
			size += len(key) + roughSize(item)
		}
	}
	return size
}
