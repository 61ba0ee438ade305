package output

import (
	"bytes"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Check returns a finding for each file that Write would change, at the first line that differs.
func (p Plan) Check() (diag.List, error) {
	const hint = "run the same command without --check"
	var findings diag.List
	for _, file := range p.Files {
		old, err := current(file.Path)
		switch {
		case isMissing(err):
			findings = append(findings,
				diag.Errorf(diag.Position{File: file.Path}, "drift", "the file is missing").WithHint(hint))
		case err != nil:
			return nil, err
		case !bytes.Equal(old, file.Data):
			line, diff := firstDifference(string(old), string(file.Data))
			at := diag.Position{File: file.Path, Line: line, Column: 1}
			findings = append(findings,
				diag.Errorf(at, "drift", "the file is out of date (-on disk +generated):\n%s", diff).WithHint(hint))
		}
	}
	for _, path := range p.Stale {
		findings = append(findings,
			diag.Errorf(diag.Position{File: path}, "drift", "the file is no longer generated").WithHint(hint))
	}
	return findings, nil
}

// firstDifference compares only a window: a whole bundle takes cmp minutes. It passes over the comments at the top,
// which repeat figures that any change below moves, unless nothing else differs.
func firstDifference(old, want string) (line int, diff string) {
	const window = 12
	a := strings.Split(old, "\n")
	b := strings.Split(want, "\n")
	skipA := leadingComments(a)
	skipB := leadingComments(b)
	if strings.Join(a[skipA:], "\n") != strings.Join(b[skipB:], "\n") {
		a = a[skipA:]
		b = b[skipB:]
		line = skipA
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	a = a[same:]
	b = b[same:]
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	// Left to itself, cmp splits a lone pair of lines into the runs of bytes that differ.
	wholeLines := cmp.Comparer(func(x, y string) bool { return x == y })
	diff = cmp.Diff(a[:min(len(a), window)], b[:min(len(b), window)], wholeLines)
	// cmp varies its spaces on purpose.
	return line + same + 1, strings.TrimRight(strings.ReplaceAll(diff, "\u00a0", " "), "\n")
}

func leadingComments(lines []string) int {
	count := 0
	for count < len(lines) && strings.HasPrefix(lines[count], "#") {
		count++
	}
	return count
}
