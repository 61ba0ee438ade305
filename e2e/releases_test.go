//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// releaseProbes are schemas of a spec, and rules on the root, on which releases of Kubernetes differ or might.
func releaseProbes() map[string]string {
	const (
		numbers = `type: array, maxItems: 10, items: {type: integer}`
		text    = `type: string, maxLength: 40`
		object  = `type: object, properties: {namespace: {type: string, maxLength: 9}, a: {type: string, maxLength: 9}}`
	)
	probes := map[string]string{}
	for schema, rules := range map[string][]string{
		numbers: {
			"self.isSorted()", "self.sort() == self", "self.first().orValue(0) == 0", "self.last().hasValue()", "self.distinct() == self",
			"self.all(i, v, v >= i)", "sets.contains(self, [1])", "self.includes(1)", "[optional.of(1)].unwrapOpt() == self",
			"self.all(a, self.exists_one(b, a == b))", "self.reverse() == self",
		},
		text: {
			"isIP(self)", "isCIDR(self)", "isURL(self)", "isQuantity(self)", "isSemver(self)", "!format.dns1123Label().validate(self).hasValue()",
			"'%s'.format([self]) == self", "strings.quote(self) != ''", "self.lowerAscii() == self", "self.reverse() == self",
		},
		object: {"has(self.namespace)", "has(self.__namespace__)", "self.?a.orValue('') == ''"},
		`type: array, maxItems: 100, items: {x-kubernetes-int-or-string: true, maxLength: 10}`: {"self.all(x, type(x) == int || x.matches('^[0-9]+%$'))"},
		`type: array, items: {type: string}`:                                                   {"self.all(x, x.matches('^a+$'))", "size(self) < 9"},
	} {
		for _, rule := range rules {
			probes[rule] = petWithSpec(fmt.Sprintf(`{%s, x-kubernetes-validations: [{rule: %q}]}`, schema, rule))
		}
	}
	probes["optionalOldSelf"] = petWithSpec(`{` + text + `, x-kubernetes-validations: [{rule: "!oldSelf.hasValue()", optionalOldSelf: true}]}`)
	probes["fieldPath"] = petWithSpec(`{` + object + `, x-kubernetes-validations: [{rule: has(self.a), fieldPath: .a, reason: FieldValueRequired}]}`)
	probes["selectableFields"] = strings.Replace(petWithSpec(`{`+object+`}`), "served: true", "served: true, selectableFields: [{jsonPath: .spec.a}]", 1)
	onName := `openAPIV3Schema: {x-kubernetes-validations: [{rule: "self.spec.all(h, h.contains(self.metadata.name))"}], `
	probes["cost of the name"] = strings.Replace(petWithSpec(`{type: array, maxItems: 16, items: {type: string, maxLength: 253}}`), "openAPIV3Schema: {", onName, 1)
	return probes
}

func TestWeAcceptWhatEachReleaseAccepts(t *testing.T) {
	for release, server := range map[string]string{"1.29": "kube-apiserver-1.29", "1.30": "kube-apiserver-1.30", "1.34": "kube-apiserver"} {
		t.Run(release, func(t *testing.T) {
			c := startClusterOf(t, server)
			config := filepath.Join(t.TempDir(), "crdpatch.yaml")
			must(t, os.WriteFile(config, fmt.Appendf(nil, "kubernetes: %q", release), 0o600))
			verdicts := map[bool]int{}
			for name, crd := range releaseProbes() {
				_, theirs := c.kubectl(t, []byte("---\n"+crd), "apply", "--server-side", "--dry-run=server", "-f", "-")
				_, ours := run(t, []byte(crd), "crdpatch", "patch", "-", "--config", config, "--out", "-")
				if (theirs == nil) != (ours == nil) {
					t.Errorf("%s\nthe server: %v\ncrdpatch: %v", name, theirs, ours)
				}
				verdicts[theirs == nil]++
			}
			if verdicts[true] < 5 || verdicts[false] < 5 {
				t.Errorf("too one-sided: %v", verdicts)
			}
		})
	}
}
