// Command crdpatch turns Go API types into Kubernetes CRDs that install, lose no data and catch mistakes.
package main

import (
	"os"

	"github.com/crdpatch/crdpatch/internal/cli"
)

func main() { os.Exit(cli.Main()) }
