//go:build e2e

package e2e

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/crdpatch"
)

var (
	benchResources = flag.String("resources", "", "folder of workflow resources for the benchmark (default: our examples)")
	benchOld       = flag.String("old-crds", "", "folder of CRDs for the benchmark's diff (default: our minimal bundle)")
	benchConfigs   = flag.String("configs", "", "pattern of the configuration files of more operators for the benchmark's generate")
	benchMany      = flag.String("many-crds", "", "folder of many other CRDs for the benchmark's validate (default: 27 copies of minimal)")
	benchNew       = flag.String("new-crds", "", "folder of CRDs for the benchmark's patch and diff (default: our full bundle)")
)

func write(tb testing.TB, path string, content []byte) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	must(tb, os.WriteFile(path, content, 0o600))
}

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	content, err := os.ReadFile(path)
	must(tb, err)
	return content
}

// moduleLike returns a new module with the dependencies of one of ours, and a configuration.
func moduleLike(tb testing.TB, ours, config string) string {
	tb.Helper()
	dir := tb.TempDir()
	goMod := regexp.MustCompile(`(?m)^module .*`).ReplaceAll(read(tb, absolute(tb, ours+"/go.mod")), []byte("module example.com/operator"))
	write(tb, dir+"/go.mod", bytes.ReplaceAll(goMod, []byte("=> ../.."), []byte("=> "+absolute(tb, "."))))
	write(tb, dir+"/go.sum", read(tb, absolute(tb, ours+"/go.sum")))
	write(tb, dir+"/crdpatch.yaml", []byte(config))
	return dir
}

// copyFiles copies the files that match a pattern into dir, with the workflow API's group renamed.
func copyFiles(tb testing.TB, pattern, dir, group string) {
	tb.Helper()
	files, err := filepath.Glob(absolute(tb, pattern))
	must(tb, err)
	for _, file := range files {
		write(tb, filepath.Join(dir, filepath.Base(file)), bytes.ReplaceAll(read(tb, file), []byte("argoproj.io"), []byte(group)))
	}
}

func generateJobs(tb testing.TB, _ *regexp.Regexp) []job {
	tb.Helper()
	newJob := func(name, dir string, packages ...string) job {
		return job{name: "generate, " + name, dir: dir, ours: "generate --out $OUT " + strings.Join(packages, " "),
			peer: "controller-gen crd:generateEmbeddedObjectMeta=true,allowDangerousTypes=true output:dir=$OUT paths=" + strings.Join(packages, " paths=")}
	}
	// Only the default outputs. The patches by Go type would be ambiguous among ten copies.
	_, patches, _ := strings.Cut(string(read(tb, absolute(tb, "crdpatch.yaml"))), "\npatches:")
	patches, _, _ = strings.Cut(patches, "\nwaivers:")
	byPath := "  - {path: status, relax: true}\n  - {kind: WorkflowArtifactGCTask, relax: true}\n  - {kind: WorkflowTaskSet, path: \"spec.tasks[*]\", open: true}\n"
	small, one, ten := moduleLike(tb, ".", ""), moduleLike(tb, ".", "patches:"+patches), moduleLike(tb, ".", "patches:\n"+byPath)
	copyFiles(tb, "e2e/testdata/operator/api/v1/*.go", small+"/api/v1", "")
	copyFiles(tb, "pkg/apis/workflow/v1alpha1/*.go", one+"/api/v1alpha1", "argoproj.io")
	for i := range 10 {
		copyFiles(tb, "pkg/apis/workflow/v1alpha1/*.go", fmt.Sprintf("%s/api/g%d/v1alpha1", ten, i), fmt.Sprintf("g%d.example.com", i))
	}
	public := moduleLike(tb, "test/parity", "annotations: {api-approved.kubernetes.io: unapproved}\nconversion: {external: true}")
	return []job{
		newJob("one small kind", small, "./api/..."),
		newJob("our API", one, "./api/..."),
		newJob("our API ten times", ten, "./api/..."),
		newJob("gateway-api", public, "sigs.k8s.io/gateway-api/apis/...", "sigs.k8s.io/gateway-api/apisx/..."),
		newJob("cluster-api", public, "sigs.k8s.io/cluster-api/api/addons/...", "sigs.k8s.io/cluster-api/api/bootstrap/...",
			"sigs.k8s.io/cluster-api/api/controlplane/...", "sigs.k8s.io/cluster-api/api/core/...", "sigs.k8s.io/cluster-api/api/ipam/..."),
		newJob("kuberay", public, "github.com/ray-project/kuberay/ray-operator/apis/ray/..."),
	}
}

// operatorJobs run in the checkouts of other people's operators.
func operatorJobs(tb testing.TB, _ *regexp.Regexp) (jobs []job) {
	tb.Helper()
	files, err := filepath.Glob(*benchConfigs)
	must(tb, err)
	for _, file := range files {
		file, err := filepath.EvalSymlinks(file)
		must(tb, err)
		cfg, err := crdpatch.LoadConfig(file)
		must(tb, err)
		jobs = append(jobs, job{name: "generate, " + strings.TrimSuffix(filepath.Base(file), ".yaml"), dir: filepath.Dir(file), ours: "generate --out $OUT --config " + file,
			peer: "controller-gen crd:generateEmbeddedObjectMeta=true,allowDangerousTypes=true,ignoreUnexportedFields=true output:dir=$OUT paths=" + strings.Join(cfg.Packages, " paths=")})
	}
	return jobs
}

func validateJobs(tb testing.TB, _ *regexp.Regexp) (jobs []job) {
	tb.Helper()
	files, err := yamldoc.Files([]string{cmp.Or(*benchResources, absolute(tb, "examples"))})
	must(tb, err)
	for _, count := range []int{1, 200, 2000, 20000} {
		dir := tb.TempDir()
		for i := range count {
			write(tb, fmt.Sprintf("%s/%d.yaml", dir, i), read(tb, files[i%len(files)]))
		}
		jobs = append(jobs, job{name: fmt.Sprintf("validate, files: %d", count), ours: "validate --crds manifests/full " + dir,
			peer: "kubeconform -schema-location manifests/schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json " + dir})
	}
	many := *benchMany
	for i := 0; *benchMany == "" && i < 27; i++ {
		many = cmp.Or(many, tb.TempDir())
		copyFiles(tb, "manifests/minimal/*_*.yaml", fmt.Sprint(many, "/", i), fmt.Sprintf("g%d.example.com", i))
	}
	const pets = "--crds pkg/crdtest/testdata/pets.yaml "
	pet := tb.TempDir() + "/pet.yaml"
	write(tb, pet, []byte("{apiVersion: example.com/v1, kind: Pet, metadata: {name: rex}}"))
	return append(jobs, job{name: "validate, one file under many CRDs", ours: "validate --crds " + many + " " + pets + pet, peer: "crdpatch validate " + pets + pet})
}

func otherJobs(tb testing.TB, _ *regexp.Regexp) []job {
	tb.Helper()
	old, next := cmp.Or(*benchOld, absolute(tb, "manifests/minimal")), cmp.Or(*benchNew, absolute(tb, "manifests/full"))
	// Ten groups, each with the CRDs of a folder.
	tenTimes := func(folder string) string {
		dir := tb.TempDir()
		files, err := filepath.Glob(folder + "/*_*.yaml")
		must(tb, err)
		for _, file := range files {
			group, _, _ := strings.Cut(filepath.Base(file), "_")
			for i := range 10 {
				// The descriptions change too, so that no schema repeats another group's.
				renamed := strings.NewReplacer(group, fmt.Sprint("g", i, ".", group), " the ", fmt.Sprint(" th", i, " ")).Replace(string(read(tb, file)))
				write(tb, fmt.Sprintf("%s/%d-%s", dir, i, filepath.Base(file)), []byte(renamed))
			}
		}
		return dir
	}
	const small = "pkg/crdtest/testdata/pets.yaml"
	var jobs []job
	for _, size := range []struct{ name, old, next string }{{"one small CRD", small, small}, {"a real bundle", old, next}, {"ten times that", tenTimes(old), tenTimes(next)}} {
		jobs = append(jobs,
			job{name: "patch, " + size.name, ours: "patch --out $OUT " + size.next},
			job{name: "diff, " + size.name, ours: "diff --fail-on none " + size.old + " " + size.next},
			job{name: "inspect, " + size.name, ours: "inspect " + size.next},
			job{name: "docs, " + size.name, ours: "docs " + size.next})
	}
	return append(jobs,
		job{name: "explain, from Go types", ours: "explain workflow.spec.templates.steps.inline.container"},
		job{name: "explain, from full", ours: "explain --crds manifests/full workflow.spec.templates.steps.inline.container"},
		job{name: "--help", ours: "--help"})
}

func verifyJobs(tb testing.TB, wanted *regexp.Regexp) (jobs []job) {
	tb.Helper()
	small, ten := tb.TempDir(), tb.TempDir()
	copyFiles(tb, "pkg/crdtest/testdata/pets.yaml", small, "")
	for i := range 10 {
		copyFiles(tb, "manifests/minimal/*_*.yaml", fmt.Sprint(ten, "/", i), fmt.Sprintf("g%d.example.com", i))
	}
	var c *cluster
	for _, input := range []struct{ name, flags, bundle string }{
		{"one small CRD", "-f", small}, {"minimal", "-k", "manifests/minimal"}, {"full", "-k", "manifests/full"}, {"minimal ten times", "-R -f", ten},
	} {
		if name := "verify, " + input.name; wanted.MatchString(name) {
			if c == nil {
				c = startCluster(tb)
			}
			jobs = append(jobs, job{name: name, ours: "verify " + input.bundle,
				peer: fmt.Sprintf("kubectl --kubeconfig %s --cache-dir %s/cache apply --server-side --dry-run=server %s %s", c.kubeconfig, c.dir, input.flags, input.bundle)})
		}
	}
	return jobs
}
