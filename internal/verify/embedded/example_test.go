package embedded_test

import (
	"context"
	"fmt"
	"log"

	"k8s.io/apiextensions-api/pkg/client/clientset/clientset"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdpatch/crdpatch/internal/verify/embedded"
)

func ExampleStart() {
	ctx := context.Background()
	server, err := embedded.Start(ctx, embedded.Options{})
	if err != nil {
		log.Fatal(err)
	}
	crds, err := clientset.NewForConfigOrDie(server.Config()).ApiextensionsV1().CustomResourceDefinitions().List(ctx, metav1.ListOptions{})
	fmt.Println(len(crds.Items), err, server.Stop())
	// Output: 0 <nil> <nil>
}
