//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// repeated joins a format for each number below count.
func repeated(count int, format, separator string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// growthJobs have each input in two sizes, to show how the time and the memory grow.
func growthJobs(tb testing.TB, _ *regexp.Regexp) (jobs []job) {
	tb.Helper()
	dir := tb.TempDir()
	file := func(content string) string {
		name := fmt.Sprint(dir, "/", rand.Text(), ".yaml")
		write(tb, name, []byte("---\n"+content))
		return name
	}
	for _, n := range []int{500, 2000} {
		fields := "type: object, properties: {" + repeated(n, "f%d: {type: integer}", ", ") + "}"
		rules := func(operator string) string {
			return "{" + fields + ", x-kubernetes-validations: [" + repeated(n/4, `{rule: "!has(self.f%d) || self.f%[1]d `+operator+` 0"}`, ", ") + "]}"
		}
		enum := func(count int) string { return "{type: string, enum: [" + repeated(count, "z%d", ", ") + "]}" }
		for _, pair := range [][3]string{
			{fmt.Sprint(n, " required fields"), "{" + fields + "}", "{" + fields + ", required: [" + repeated(n, "f%d", ", ") + "]}"},
			{fmt.Sprint(n/4, " changed rules"), rules(">="), rules(">")},
			{fmt.Sprint(n*20, " enum values"), enum(n * 20), enum(n*20 - 1)},
		} {
			jobs = append(jobs, job{name: "diff, " + pair[0], ours: "diff --fail-on none " + file(petWithSpec(pair[1])) + " " + file(petWithSpec(pair[2]))})
		}
	}

	crd := file(petWithSpec("{type: array, items: {type: object, properties: {name: {type: string}, port: {type: integer, maximum: 65535}}}}"))
	document := "apiVersion: example.com/v1\nkind: Pet\nmetadata: {name: a%d}\nspec:\n" + repeated(10, "  - name: e%d\n    port: %[1]d\n", "")
	for _, megabytes := range []int{5, 52} {
		jobs = append(jobs, job{name: fmt.Sprintf("validate, a stream of %d MB", megabytes),
			ours: "validate --crds " + crd + " " + file(repeated(megabytes<<20/len(document), document, "---\n"))})
	}

	clique := moduleLike(tb, ".", "kustomize: {}")
	write(tb, clique+"/off.yaml", nil)
	write(tb, clique+"/api/v1/types.go", []byte("// +groupName=example.com\npackage v1\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n"+
		"type Widget struct {\nmetav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\nSpec T0 `json:\"spec\"`\n}\n"+
		repeated(60, "type T%d struct {\n"+repeated(60, "K%d []T%[1]d `json:\"k%[1]d,omitempty\"`", "\n")+"\nImage string `json:\"image,omitempty\"`\n}", "\n")))
	return append(jobs, job{name: "generate, 60 types that all refer to each other, with kustomize", dir: clique,
		ours: "generate --out $OUT ./api/...", peer: "crdpatch generate --config off.yaml --out $OUT ./api/..."})
}
