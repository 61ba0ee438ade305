package cli

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/modfile"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with cmp")

// TestMain puts this test binary on PATH as crdpatch.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"crdpatch": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script/*.txtar. Beside testscript's own commands, a script has those below.
func TestScripts(t *testing.T) {
	// Scripts have no home folder, from which go would take these.
	out, err := exec.CommandContext(t.Context(), "go", "env", "-json",
		"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOSUMDB", "GONOSUMDB", "GOTOOLCHAIN", "CGO_ENABLED").Output()
	if err != nil {
		t.Fatal(err)
	}
	var goEnv map[string]string
	if err := json.Unmarshal(out, &goEnv); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "gomod": gomod, "kind": kind, "kustomize": kustomize},
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			project, err := filepath.Abs("../..")
			env.Setenv("PROJECT", project)
			return err
		},
	})
}

// exits is "exits N PROGRAM ARG...": like exec, for a program that must end with exactly the status N.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits N PROGRAM ARG...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	status := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if status != want {
		ts.Fatalf("exit status %d, want %d", status, want)
	}
}

// gomod makes the script's current folder the module example.com/m, with this project's dependencies, which are
// already downloaded and built.
func gomod(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) > 0 {
		ts.Fatalf("usage: gomod")
	}
	project := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join("..", "..", name))
		ts.Check(err)
		return content
	}
	module, err := modfile.Parse("go.mod", project("go.mod"), nil)
	ts.Check(err)
	ts.Check(module.AddModuleStmt("example.com/m"))
	ts.Check(os.WriteFile(ts.MkAbs("go.mod"), modfile.Format(module.Syntax), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs("go.sum"), project("go.sum"), 0o600))
}

// kind is "kind DIR GROUP KIND [MARKER]": it writes a small kind into a package that is named after its folder.
func kind(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 3 {
		ts.Fatalf("usage: kind DIR GROUP KIND [MARKER]")
	}
	source := fmt.Sprintf(`// +groupName=%s
package %s

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// %s
type %s struct {
	metav1.TypeMeta   'json:",inline"'
	metav1.ObjectMeta 'json:"metadata,omitempty"'
	Size              int32 'json:"size,omitempty"'
}
`, args[1], filepath.Base(args[0]), strings.Join(args[3:], " "), args[2])
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o700))
	ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(args[0]), strings.ToLower(args[2])+".go"), []byte(strings.ReplaceAll(source, "'", "`")), 0o600))
}

// kustomize is "kustomize DIR": it prints what kustomize builds.
func kustomize(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: kustomize DIR")
	}
	building.Lock()
	defer building.Unlock()
	openapi.ResetOpenAPI()
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), ts.MkAbs(args[0]))
	ts.Check(err)
	text, err := built.AsYaml()
	ts.Check(err)
	_, err = ts.Stdout().Write(text)
	ts.Check(err)
}

// building guards kustomize's global schema.
var building sync.Mutex
