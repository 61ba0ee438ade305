package gotypes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestDirectListerAgreesWithGoList compares every package that a load parses, dependencies and the standard library too.
func TestDirectListerAgreesWithGoList(t *testing.T) {
	opts := Options{Dir: "../../..", Packages: []string{"./pkg/apis/...", "./internal/patches/testdata/shop/v1", "./e2e/testdata/timer/..."}}
	describe := func(direct *directLister) map[string]string {
		p, err := loadProgram(t.Context(), opts, direct)
		if err != nil {
			t.Fatal(err)
		}
		all := map[string]string{"": fmt.Sprint(p.patterns)}
		for _, pkg := range p.parsed {
			all[pkg.PkgPath] = fmt.Sprint(pkg.Name, pkg.own, pkg.root, pkg.GoFiles)
			for _, file := range pkg.Syntax {
				for _, spec := range file.Imports {
					imported := p.imported(pkg, strings.Trim(spec.Path.Value, `"`))
					all[pkg.PkgPath+" "+spec.Path.Value] = imported.Name + " " + imported.Dir
				}
			}
		}
		return all
	}
	direct := opts.directLister(t.Context())
	if direct == nil {
		t.Fatal("the shortcut does not take this module")
	}
	got, want := describe(direct), describe(nil)
	if diff := cmp.Diff(want, got); diff != "" || direct.doubts || len(got) < 50 {
		t.Errorf("doubts: %v; %d entries (-go list +direct):\n%s", direct.doubts, len(got), diff)
	}
}
