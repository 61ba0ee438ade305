package cli

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/pipeline"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
	"github.com/crdpatch/crdpatch/pkg/yamldoc"
)

func patchCommand(r *reporter) *cobra.Command {
	var to destination
	cmd := &cobra.Command{
		Use:   "patch FILE|DIR|-... --out DIR",
		Short: "Repair and fit CRDs that someone else generated",
		Long: `Run existing CRDs through the same pipeline as generate: repair them, apply path patches, fit them and check them.
An input is a YAML or JSON file, a folder, a kustomization, or - for standard input.`,
		Example: `  crdpatch patch vendor/crds --out manifests
  crdpatch patch crds.yaml --out - | kubectl apply -f -
  crdpatch patch crds.yaml --out - --bundle full | kubectl apply --server-side -f -`,
		Args: cobra.MinimumNArgs(1),
	}
	to.addFlags(cmd, "")
	cmd.Flags().StringVar(&r.configFile, "config", "", "configuration file (crdpatch.yaml is not read unless named)")
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (res result, err error) {
		if to.out == "" {
			return res, diag.Usagef("patch needs --out DIR, or --out - for standard output")
		} else if err := r.checkDestination(to); err != nil {
			return res, err
		}
		inputs := inputFiles{documents: map[string][]*yamldoc.Document{}}
		crds, findings, err := bundle.Load(cmd.Context(), bundle.ReadOptions{Stdin: cmd.InOrStdin(), OnRead: inputs.add, OnDocuments: inputs.keep}, refs...)
		if err != nil || findings.HasErrors() {
			return result{findings: findings}, err
		}
		api, more, err := pipeline.FromCRDs(r.config, crds)
		if err != nil {
			return res, err
		}
		for _, ref := range refs {
			to.input = append(to.input, inputs.documents[ref]...)
			delete(inputs.documents, ref)
		}
		return r.emit(cmd.Context(), api, to, append(findings, more...), inputs.protect)
	})
}

// inputFiles are the files that a run has read.
type inputFiles struct {
	sync.Mutex
	paths     []string
	documents map[string][]*yamldoc.Document
}

func (in *inputFiles) keep(ref string, documents []*yamldoc.Document) {
	in.Lock()
	defer in.Unlock()
	in.documents[ref] = documents
}

func (in *inputFiles) add(path string) {
	in.Lock()
	defer in.Unlock()
	if len(in.paths) == 0 || in.paths[len(in.paths)-1] != path {
		in.paths = append(in.paths, path)
	}
}

// protect refuses a plan that would replace an input. Files are compared, not names, which links make ambiguous.
func (in *inputFiles) protect(plan output.Plan) error {
	var infos []os.FileInfo
	if info, err := os.Stdin.Stat(); err == nil {
		infos = append(infos, info)
	}
	for _, path := range in.paths {
		if info, err := os.Stat(path); err == nil {
			infos = append(infos, info)
		}
	}
	for _, file := range plan.Files {
		target, err := os.Stat(file.Path)
		if err == nil && slices.ContainsFunc(infos, func(input os.FileInfo) bool { return os.SameFile(input, target) }) {
			return diag.Usagef("%s is an input, and would be overwritten: choose an --out that does not hold %s", file.Path, filepath.Dir(file.Path))
		}
	}
	return nil
}
