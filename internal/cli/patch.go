package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/crdpatch/crdpatch/internal/config"
	"github.com/crdpatch/crdpatch/internal/pipeline"
	"github.com/crdpatch/crdpatch/pkg/bundle"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/output"
)

func patchCommand(r *reporter) *cobra.Command {
	var out, configFile, only string
	var check bool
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
	cmd.Flags().StringVar(&out, "out", "", "folder for all outputs, or - to print one bundle")
	cmd.Flags().StringVar(&only, "bundle", "", `with --out -, the bundle to print: "minimal" (the default) or "full"`)
	cmd.Flags().StringVar(&configFile, "config", "", "configuration file (crdpatch.yaml is not read unless named)")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if a file is out of date")
	return r.reports(cmd, func(cmd *cobra.Command, refs []string) (res result, err error) {
		switch {
		case out == "":
			return res, diag.Usagef("patch needs --out DIR, or --out - for standard output")
		case out == "-" && (check || r.format != "text"):
			return res, diag.Usagef("--out - prints the bundle, so it cannot be used with --check or --output")
		case out != "-" && only != "":
			return res, diag.Usagef("--bundle is for --out -; to write only one bundle, switch the other off in the configuration")
		}
		cfg := &config.Config{}
		if configFile != "" {
			if cfg, err = config.Load(configFile); err != nil {
				return res, err
			}
		}
		var inputs inputFiles
		crds, findings, err := bundle.Load(cmd.Context(), bundle.ReadOptions{Stdin: cmd.InOrStdin(), OnRead: inputs.add}, refs...)
		if err != nil || findings.HasErrors() {
			return result{findings: findings}, err
		}
		api, more, err := pipeline.FromCRDs(cfg, crds)
		if findings = append(findings, more...); err != nil {
			return res, err
		}
		if out == "-" {
			return r.stream(cmd.Context(), api, only, findings)
		}
		bundles, plan, findings, err := r.plan(cmd.Context(), api, out, findings)
		if err == nil && !check {
			err = inputs.protect(plan)
		}
		if err != nil || r.fails(findings) {
			return result{findings: findings}, err
		}
		return finish(cmd.Context(), plan, check, result{findings: findings, summary: pipeline.Summary(bundles)})
	})
}

// stream prints one bundle. Everything else goes to standard error.
func (r *reporter) stream(ctx context.Context, api *pipeline.API, name string, findings diag.List) (result, error) {
	targets := api.Config.Targets("")
	if name == "" && len(targets) > 0 {
		// Minimal installs whichever way it is applied.
		name = targets[len(targets)-1].Name
	}
	if targets = slices.DeleteFunc(targets, func(t config.Target) bool { return t.Name != name }); len(targets) == 0 {
		return result{}, diag.Usagef("--bundle is full or minimal, and must be switched on; not %q", name)
	}
	targets[0].Dir = name
	bundles, more, err := api.Bundles(ctx, targets)
	if findings = append(findings, more...); err != nil || r.fails(findings) {
		return result{findings: findings}, err
	}
	var stdout io.Writer
	stdout, r.stdout = r.stdout, r.stderr
	_, err = stdout.Write(api.Stream(bundles[0]))
	return result{findings: findings, summary: pipeline.Summary(bundles)}, err
}

// inputFiles are the files that a run has read.
type inputFiles struct {
	sync.Mutex
	paths []string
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
