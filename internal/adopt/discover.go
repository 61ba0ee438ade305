package adopt

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
)

// project is where the parts of an operator are, from the working folder.
type project struct {
	packages, from []string
	samples        string
}

// notProduct are the folders whose Go types and CRDs are not what a project ships.
var notProduct = []string{
	"vendor", "node_modules", "third_party", "testdata", "test", "tests", "e2e", "hack", "docs", "examples",
}

var (
	groupMarker = regexp.MustCompile(`(?m)^// *\+groupName *= *"?([-\w.]+)`)
	embedsMeta  = regexp.MustCompile(`(?m)^\s+\w+\.ObjectMeta\s`)
	crdGroup    = regexp.MustCompile(`(?m)^ +group: *["']?([-\w.]+)`)
)

// survey is what a walk of the working folder finds.
type survey struct {
	// groups has the API group of each Go package, and withKinds the packages that seem to have a kind.
	groups    map[string]string
	withKinds map[string]bool
	// crdFolders has the API groups that each folder's CRDs may be of.
	crdFolders map[string][]string
}

// discover fills in what the request leaves open.
func discover(ctx context.Context, r Request) (project, error) {
	p := project{packages: r.Packages, from: r.From}
	for _, dir := range []string{"config/samples", "samples", "examples"} {
		if files, _ := yamldoc.Files([]string{dir}); len(files) > 0 && p.samples == "" {
			p.samples = dir
		}
	}
	if len(p.packages) > 0 && len(p.from) > 0 {
		return p, nil
	}
	s, err := takeSurvey(ctx)
	if err != nil {
		return p, err
	}
	if len(p.packages) == 0 {
		p.packages = s.packages()
	}
	if len(p.packages) == 0 {
		return p, diag.Usagef("found no Go package with a +groupName marker and a kind: name the packages, as in `crdpatch init ./api/...`")
	}
	if len(p.from) == 0 {
		p.from, err = s.shippedFolder()
	}
	return p, err
}

func takeSurvey(ctx context.Context) (survey, error) {
	s := survey{groups: map[string]string{}, withKinds: map[string]bool{}, crdFolders: map[string][]string{}}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		isHidden := name != "." && strings.ContainsAny(path.Base(name)[:1], "._")
		switch {
		case err != nil || entry.IsDir() && (isHidden || slices.Contains(notProduct, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && (path.Ext(name) == ".go" || isYAML(name)):
			data, _ := os.ReadFile(name) // What cannot be read is no candidate.
			s.note(name, data)
		}
		return ctx.Err()
	})
	return s, err
}

func (s survey) note(name string, data []byte) {
	dir := path.Dir(name)
	switch {
	case isYAML(name):
		if hasCRD(data) && bytes.Contains(data, []byte("openAPIV3Schema")) && !isTemplate(data) {
			for _, match := range crdGroup.FindAllSubmatch(data, -1) {
				s.crdFolders[dir] = append(s.crdFolders[dir], string(match[1]))
			}
		}
	case bytes.Contains(data, []byte("+groupName")) || bytes.Contains(data, []byte(".ObjectMeta")):
		if match := groupMarker.FindSubmatch(data); match != nil {
			s.groups[dir] = string(match[1])
		}
		s.withKinds[dir] = s.withKinds[dir] || embedsMeta.Match(data)
	}
}

// packages returns a pattern for each tree of API packages, so that a new version needs no change.
func (s survey) packages() []string {
	var patterns []string
	for dir := range s.groups {
		if !s.withKinds[dir] {
			continue
		}
		steps := strings.Split(dir, "/")
		top := slices.IndexFunc(steps, func(step string) bool { return step == "api" || step == "apis" })
		if top >= 0 {
			dir = path.Join(steps[:top+1]...) + "/..."
		}
		patterns = append(patterns, "./"+dir)
	}
	slices.Sort(patterns)
	// Beside public ones, those are the unversioned types.
	return preferred(slices.Compact(patterns), func(pattern string) bool {
		return !strings.Contains(pattern, "/internal/")
	})
}

// preferred returns the usual ones among some paths, or all if none is.
func preferred(paths []string, isUsual func(string) bool) []string {
	if !slices.ContainsFunc(paths, isUsual) {
		return paths
	}
	return slices.DeleteFunc(paths, func(name string) bool { return !isUsual(name) })
}

// shippedFolder returns nothing for a project that has no CRDs yet.
func (s survey) shippedFolder() ([]string, error) {
	ours := slices.Collect(maps.Values(s.groups))
	var all []string
	for _, dir := range slices.Sorted(maps.Keys(s.crdFolders)) {
		if slices.ContainsFunc(s.crdFolders[dir], func(group string) bool { return slices.Contains(ours, group) }) {
			all = append(all, dir)
		}
	}
	all = preferred(all, func(dir string) bool {
		return !strings.Contains(dir, "chart") && !strings.Contains(dir, "helm")
	})
	all = preferred(all, func(dir string) bool { return strings.Contains(dir, "crd") })
	all = preferred(all, func(dir string) bool { return path.Base(dir) == "bases" })
	if len(all) <= 1 {
		return all, nil
	}
	return nil, diag.Usagef("several folders have CRDs of this API: name the generated one with --from: %s",
		diag.Some(all))
}

var (
	controllerGen = regexp.MustCompile(`(?i)controller.gen`)
	crdGenerator  = regexp.MustCompile(`\s(crd(:\S*)?|\$[({]CRD_OPTIONS[)}])(\s|$)`)
)

// makefileAdvice names the line that runs controller-gen's crd generator.
func makefileAdvice() string {
	data, _ := os.ReadFile("Makefile") // Without one, the advice has no line.
	inCommand := false
	for i, line := range strings.Split(string(data), "\n") {
		inCommand = inCommand || strings.HasPrefix(line, "\t") && controllerGen.MatchString(line)
		if match := crdGenerator.FindStringSubmatch(line); inCommand && match != nil {
			return fmt.Sprintf("next, in Makefile:%d: take out %s and any script that edits the CRDs, and add the line: crdpatch generate", i+1, match[1])
		}
		inCommand = inCommand && strings.HasSuffix(strings.TrimSpace(line), `\`)
	}
	return "next, in your Makefile: replace controller-gen's crd generator, and any script that edits the CRDs, with: crdpatch generate"
}

// addsWebhook returns the kustomization in or above a folder of CRDs that patches a conversion webhook in, or "".
func addsWebhook(dir string) string {
	for _, place := range []string{dir, filepath.Join(dir, ".."), filepath.Join(dir, "..", "..", "default")} {
		for _, name := range konfig.RecognizedKustomizationFileNames() {
			var k types.Kustomization
			text, err := os.ReadFile(filepath.Join(place, name))
			if err == nil && k.Unmarshal(text) == nil && patchesWebhook(k, place) {
				return filepath.Join(place, name)
			}
		}
	}
	return ""
}

func patchesWebhook(k types.Kustomization, dir string) bool {
	all := slices.Concat(k.Patches, k.PatchesJson6902) //nolint:staticcheck // Projects still use the older keys.
	for _, patch := range k.PatchesStrategicMerge {    //nolint:staticcheck // As above.
		all = append(all, types.Patch{Path: string(patch), Patch: string(patch)})
	}
	return slices.ContainsFunc(all, func(patch types.Patch) bool {
		file, _ := os.ReadFile(filepath.Join(dir, patch.Path)) // The patch may be inline.
		text := patch.Patch + string(file)
		return strings.Contains(text, "conversion") && strings.Contains(text, "Webhook")
	})
}
