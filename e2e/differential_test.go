//go:build e2e

package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/crdpatch/crdpatch/internal/source/bundle"
	"github.com/crdpatch/crdpatch/internal/source/yamldoc"
	"github.com/crdpatch/crdpatch/pkg/diag"
	"github.com/crdpatch/crdpatch/pkg/schema"
)

var mutationSeed = flag.Uint64("seed", 1, "the seed of the mutations on which validate is compared with the server")

const (
	createTrials = 1000
	updateTrials = 1000
	// transitionMark starts the message of each transition rule.
	transitionMark = "transition: "
)

// trial is one write, and what the server says to it.
type trial struct {
	story string
	// old is nil for a create.
	object, old *unstructured.Unstructured
	refusal     error
	// ratcheted says that an update passed with content that a create may not have.
	ratcheted bool
}

// TestValidateAgreesWithTheServer gives the same mutated examples to validate and to kube-apiserver.
func TestValidateAgreesWithTheServer(t *testing.T) {
	t.Run("plain apply", func(t *testing.T) { testAgreement(t) })
	t.Run("server-side apply", func(t *testing.T) { testAgreement(t, serverSide) })
}

const serverSide = "--server-side"

func testAgreement(t *testing.T, flags ...string) {
	crds, trials := crdsWithTransitionRules(t), planTrials(t)
	server := newJudge(startCluster(t).restConfig(t), crds)
	server.applies = slices.Contains(flags, serverSide)
	for i, trial := range trials {
		// Few applies should fail for this alone.
		if metadata, ok := trial.object.Object["metadata"].(map[string]any); ok && server.applies && metadata["name"] == nil && i%10 > 0 {
			metadata["name"] = fmt.Sprint("trial-", i)
		}
	}

	// Old objects that break the schema get in as they do in life: under an earlier one.
	server.installOpen(t, crds)
	concurrently(t, trials, func(trial *trial) error { return server.storeOld(t.Context(), trial) })
	server.tighten(t, crds)
	concurrently(t, trials, func(trial *trial) error { return server.try(t.Context(), trial) })

	counts := map[string]int{}
	for i, findings := range validateTrials(t, crds, trials, flags) {
		trial := trials[i]
		if problem := disagreement(trial.refusal, findings); problem != "" {
			t.Errorf("%s: %s\n%s\nserver: %v\nvalidate: %v", trial.object.GetName(), problem, trial.story, trial.refusal, findings)
			continue
		}
		counts["agreed"]++
		for _, class := range trial.classes() {
			counts[class]++
		}
	}
	t.Logf("seed %d: %d of %d agreed", *mutationSeed, counts["agreed"], len(trials))
	for _, floor := range []struct {
		class string
		least int
	}{
		{"creates accepted", 250}, {"creates refused", 250}, {"updates accepted", 250}, {"updates refused", 250},
		{"accepted only by ratcheting", 15}, {"refused by a transition rule", 30}, {"refused for an unknown field", 100},
	} {
		t.Logf("%5d %s", counts[floor.class], floor.class)
		if counts[floor.class] < floor.least {
			t.Errorf("too few %s: want %d", floor.class, floor.least)
		}
	}
}

func (t *trial) classes() []string {
	verb, verdict := "creates", " accepted"
	if t.old != nil {
		verb = "updates"
	}
	if t.refusal != nil {
		verdict = " refused"
	}
	classes := []string{verb + verdict}
	switch message := fmt.Sprint(t.refusal); {
	case t.ratcheted:
		classes = append(classes, "accepted only by ratcheting")
	case strings.Contains(message, transitionMark):
		classes = append(classes, "refused by a transition rule")
	case strings.Contains(message, "unknown field") || strings.Contains(message, "field not declared"):
		classes = append(classes, "refused for an unknown field")
	}
	return classes
}

// disagreement compares the verdicts and, where the server lists the fields at fault, those too.
func disagreement(refusal error, findings diag.List) string {
	if (refusal != nil) != findings.HasErrors() {
		return "the verdicts differ"
	}
	status, ok := errors.AsType[*apierrors.StatusError](refusal)
	// Versions of Kubernetes name the fields of a bad owner reference differently, and not all go on to the rules.
	if !ok || !apierrors.IsInvalid(refusal) || strings.Contains(refusal.Error(), "ownerReferences") {
		return ""
	}
	var theirs, ours []string
	for _, cause := range status.ErrStatus.Details.Causes {
		// The server lays a failed anyOf on the whole object, and names the field in its message.
		if _, rest, found := strings.Cut(cause.Message, `Invalid value: "": "`); found {
			cause.Field, _, _ = strings.Cut(rest, `"`)
		}
		if !strings.Contains(cause.Message, "some validation rules were not checked") {
			theirs = append(theirs, strings.TrimPrefix(cause.Field, "<nil>"))
		}
	}
	for _, f := range findings {
		if f.Severity == diag.Error {
			ours = append(ours, f.Path)
		}
	}
	slices.Sort(theirs)
	slices.Sort(ours)
	if !slices.Equal(slices.Compact(theirs), slices.Compact(ours)) {
		return "the fields differ"
	}
	return ""
}

// crdsWithTransitionRules returns the full bundle, with rules on oldSelf added, since our API has none.
func crdsWithTransitionRules(t *testing.T) []*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	graphs, findings, err := bundle.Load(t.Context(), bundle.ReadOptions{}, filepath.Join(projectRoot, "manifests", "full"))
	if err != nil || len(findings) > 0 {
		t.Fatal(findings, err)
	}
	rules := map[string]apiextensionsv1.ValidationRule{
		"spec.entrypoint":         {Rule: "self == oldSelf"},
		"spec.templates":          {Rule: "size(self) >= size(oldSelf)"},
		"spec.artifactsByNode[*]": {Rule: "has(self.artifacts) || !has(oldSelf.artifacts)"},
		"spec.timezone":           {Rule: "self == oldSelf"},
		"spec.event":              {Rule: "self == oldSelf"},
		"spec.tasks":              {Rule: "size(self) >= size(oldSelf)"},
		"outputs.exitCode":        {Rule: "self == oldSelf.orValue('0')", OptionalOldSelf: new(true)},
	}
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, graph := range graphs {
		for _, field := range slices.Sorted(maps.Keys(rules)) {
			path, err := schema.ParsePath(field)
			must(t, err)
			if graph.Roots[0].At(path) == nil {
				continue
			}
			rule := rules[field]
			rule.Message = transitionMark + rule.Rule
			graph.Roots[0] = graph.Roots[0].EditAt(path, func(n *schema.Node) *schema.Node {
				return n.With(func(p *schema.Props) { p.XValidations = append(slices.Clip(p.XValidations), rule) })
			})
		}
		crds = append(crds, graph.V1())
	}
	return crds
}

// planTrials mutates the examples. In most updates the old object is mutated too, and the new one inherits that.
func planTrials(t *testing.T) []*trial {
	t.Helper()
	examples, findings, err := yamldoc.Read(t.Context(), []string{filepath.Join(projectRoot, "examples")}, nil)
	if err != nil || len(findings) > 0 {
		t.Fatal(findings, err)
	}
	m := mutator{Rand: rand.New(rand.NewPCG(*mutationSeed, 0))}
	for _, example := range examples {
		m.donors = append(m.donors, slotsOf(example.Value.(map[string]any))...)
	}
	var trials []*trial
	for i := range createTrials + updateTrials {
		example := examples[i%len(examples)]
		next := &trial{story: example.File, object: (&unstructured.Unstructured{Object: example.Value.(map[string]any)}).DeepCopy()}
		if i >= createTrials || next.object.GetName() != "" {
			next.object.SetName(fmt.Sprint("trial-", i))
		}
		if i >= createTrials {
			for range m.IntN(3) {
				// No schema lets bad metadata in.
				metadata := next.object.DeepCopy().Object["metadata"]
				next.story += "\nold " + m.mutate(next.object.Object)
				next.object.Object["metadata"] = metadata
			}
			next.old = next.object.DeepCopy()
		}
		for range 1 + m.IntN(4)/3 {
			next.story += "\nnew " + m.mutate(next.object.Object)
		}
		trials = append(trials, next)
	}
	return trials
}

// validateTrials returns the findings of one run of validate, for each trial.
func validateTrials(t *testing.T, crds []*apiextensionsv1.CustomResourceDefinition, trials []*trial, flags []string) []diag.List {
	t.Helper()
	dir := t.TempDir()
	write := func(folder string, i int, value any) string {
		file := filepath.Join(dir, folder, fmt.Sprint(i, ".json"))
		text, err := json.Marshal(value)
		must(t, errors.Join(err, os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, text, 0o600)))
		return file
	}
	for i, crd := range crds {
		write("crds", i, crd)
	}
	trialOf := map[string]int{}
	for i, trial := range trials {
		trialOf[write("new", i, trial.object)] = i
		if trial.old != nil {
			write("old", i, trial.old)
		}
	}
	findings, _ := findingsOf(t, nil, append([]string{"validate", "--crds", filepath.Join(dir, "crds"), "--old", filepath.Join(dir, "old"), filepath.Join(dir, "new")}, flags...)...)
	byTrial := make([]diag.List, len(trials))
	for _, f := range findings {
		i, ok := trialOf[f.File]
		if !ok {
			t.Fatalf("a finding about no trial: %v", f)
		}
		byTrial[i] = append(byTrial[i], f)
	}
	return byTrial
}

func concurrently[T any](t *testing.T, items []T, job func(T) error) {
	t.Helper()
	var group errgroup.Group
	group.SetLimit(8)
	for _, item := range items {
		group.Go(func() error { return job(item) })
	}
	must(t, group.Wait())
}
