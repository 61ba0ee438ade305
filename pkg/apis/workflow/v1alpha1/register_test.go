package v1alpha1

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
)

var kinds = []string{
	"ClusterWorkflowTemplate", "CronWorkflow", "Workflow", "WorkflowArtifactGCTask",
	"WorkflowEventBinding", "WorkflowTaskResult", "WorkflowTaskSet", "WorkflowTemplate",
}

func TestSchemeKnowsEveryKindAndItsList(t *testing.T) {
	scheme := newScheme(t)
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			object, err := scheme.New(SchemeGroupVersion.WithKind(kind))
			if err != nil {
				t.Fatal(err)
			}
			if _, err := meta.Accessor(object); err != nil {
				t.Errorf("no object metadata: %v", err)
			}
			list, err := scheme.New(SchemeGroupVersion.WithKind(kind + "List"))
			if err != nil {
				t.Fatal(err)
			}
			if err := meta.SetList(list, []runtime.Object{object}); err != nil {
				t.Errorf("the list cannot hold its kind: %v", err)
			}
		})
	}
}

func newScheme(t *testing.T) *runtime.Scheme {
	t.Helper()
	scheme := runtime.NewScheme()
	if err := AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	return scheme
}
