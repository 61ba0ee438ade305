//go:build e2e

package e2e

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	benchJobs = flag.String("jobs", "", "regular expression for the benchmark's jobs")
	benchRuns = flag.Int("runs", 5, "runs of each program in the benchmark")
)

// job is one command line of ours, and that of its peer if it has one. Both run in dir, and $OUT is a new folder each time.
type job struct {
	name, dir  string
	ours, peer string
}

type timing struct {
	wall time.Duration
	// peak is the resident memory of the largest process, in MB.
	peak int64
}

// BenchmarkPeers prints the table in docs/performance.md. It times whole processes, ours and the peer's in turn.
func BenchmarkPeers(b *testing.B) {
	wanted, err := regexp.Compile(*benchJobs)
	must(b, err)
	fmt.Printf("\n%d cores, median of %d runs\n\n", runtime.NumCPU(), *benchRuns)
	fmt.Println("| Job | crdpatch | Peer | Times as fast | Share of the memory |\n|---|---|---|---|---|")
	for _, jobs := range []func(testing.TB, *regexp.Regexp) []job{generateJobs, operatorJobs, validateJobs, otherJobs, growthJobs, verifyJobs} {
		for _, j := range jobs(b, wanted) {
			if wanted.MatchString(j.name) {
				fmt.Println(j.row(b))
			}
		}
	}
	if wanted.MatchString("server") {
		fmt.Println("\n| Bundle | Nodes | Peak memory of kube-apiserver | Its CPU time for one create |\n|---|---|---|---|")
		for _, bundle := range strings.Split(*benchBundles, ",") {
			b.Run(filepath.Base(bundle), func(b *testing.B) { fmt.Println("\n" + serverCost(b, bundle)) })
		}
	}
}

func (j job) row(tb testing.TB) string {
	tb.Helper()
	var ours, theirs []timing
	// The first round only warms the file cache and Go's. A slow job stops after three more.
	for round, start := 0, time.Now(); round <= *benchRuns && (round <= 3 || time.Since(start) < time.Minute); round++ {
		ours = append(ours, j.time(tb, "crdpatch "+j.ours))
		if j.peer != "" {
			theirs = append(theirs, j.time(tb, j.peer))
		}
	}
	us := median(ours[1:])
	if j.peer == "" {
		return fmt.Sprintf("| %s | %s | | | |", j.name, us)
	}
	them := median(theirs[1:])
	return fmt.Sprintf("| %s | %s | %s %s | %.2f | %.2f |", j.name, us, strings.Fields(j.peer)[0], them,
		them.wall.Seconds()/us.wall.Seconds(), float64(us.peak)/float64(them.peak))
}

func (t timing) String() string { return fmt.Sprintf("%.2f s, %d MB", t.wall.Seconds(), t.peak) }

func median(timings []timing) timing {
	slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(a.wall, b.wall) })
	return timings[len(timings)/2]
}

func (j job) time(tb testing.TB, line string) timing {
	tb.Helper()
	out := tb.TempDir()
	defer os.RemoveAll(out)
	words := strings.Fields(strings.ReplaceAll(line, "$OUT", out))
	cmd := command(tb, words[0], words[1:]...)
	cmd.Dir = cmp.Or(j.dir, cmd.Dir)
	// On Linux a child starts with its parent's peak memory, unless that is reset.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	start := time.Now()
	printed, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		tb.Fatalf("%s: %v\n%.2000s", line, err, printed)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024 // It counts bytes, where Linux counts kilobytes.
	}
	return timing{wall, peak}
}
