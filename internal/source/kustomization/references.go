package kustomization

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
)

// remoteRef matches what kustomize takes for a URL or a git repository.
var remoteRef = regexp.MustCompile(`^(?i)(git::)?((https?|ssh|file)://|[a-z][\w-]*@[\w.-]+:|github\.com[/:])`)

// IsRemote reports whether kustomize would fetch ref.
func IsRemote(ref string) bool { return isRemoteIn("", ref) }

func isRemoteIn(dir, ref string) bool {
	if !remoteRef.MatchString(ref) {
		return false
	}
	_, err := os.Stat(filepath.Join(dir, ref))
	return err != nil
}

// File is what a kustomization refers to.
type File struct {
	Path        string
	IsComponent bool
	// IsEmpty says that it lists nothing. kustomize refuses that, and Flux adds its own Components to it.
	IsEmpty bool
	// Resources are whole objects, as files or folders. Others are its patches and all else. Both are clean paths.
	Resources, Others []string
	Text              string
}

// Read returns no references for a file that is no valid kustomization. [Build] then says why.
func Read(path string) File {
	var k types.Kustomization
	text, err := os.ReadFile(path)
	file := File{Path: path, Text: string(text)}
	if err != nil || k.Unmarshal(text) != nil {
		return file
	}
	file.IsComponent = k.Kind == types.ComponentKind
	file.IsEmpty = k.CheckEmpty() != nil
	for _, entry := range entries(k) {
		if slices.Contains(resources(k), entry) {
			file.Resources = append(file.Resources, filepath.Join(filepath.Dir(path), entry))
		} else {
			file.Others = append(file.Others, filepath.Join(filepath.Dir(path), entry))
		}
	}
	return file
}

func resources(k types.Kustomization) []string {
	return slices.Concat(k.Resources, k.Bases) //nolint:staticcheck // Repositories still use the older keys.
}

// entries returns every path and URL in a kustomization.
//
//nolint:staticcheck // Repositories still use the older keys.
func entries(k types.Kustomization) []string {
	all := slices.Concat(resources(k), k.Components, k.Crds, k.Configurations, k.Generators, k.Transformers,
		k.Validators)
	all = append(all, k.OpenAPI["path"])
	for _, patch := range slices.Concat(k.Patches, k.PatchesJson6902) {
		all = append(all, patch.Path)
	}
	for _, patch := range k.PatchesStrategicMerge {
		all = append(all, string(patch))
	}
	for _, replacement := range k.Replacements {
		all = append(all, replacement.Path)
	}
	for _, chart := range k.HelmCharts {
		all = append(append(all, chart.ValuesFile), chart.AdditionalValuesFiles...)
	}
	var sources []types.KvPairSources
	for _, generator := range k.ConfigMapGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, generator := range k.SecretGenerator {
		sources = append(sources, generator.KvPairSources)
	}
	for _, source := range sources {
		for _, file := range source.FileSources {
			all = append(all, file[strings.Index(file, "=")+1:])
		}
		all = append(append(all, source.EnvSource), source.EnvSources...)
	}
	return slices.DeleteFunc(all, func(entry string) bool { return entry == "" || strings.Contains(entry, "\n") })
}
