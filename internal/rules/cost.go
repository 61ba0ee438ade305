package rules

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"

	v1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/crdpatch/crdpatch/pkg/schema"
)

// The API server's limits on the estimated cost of one rule, and of all the rules in one version's schema.
const (
	RuleLimit   uint64 = validation.StaticEstimatedCostLimit
	SchemaLimit uint64 = validation.StaticEstimatedCRDCostLimit
)

// Use is one rule at one place in a schema.
type Use struct {
	Path schema.Path
	Node *schema.Node
	Rule v1.ValidationRule
	// Cost is the server's estimate for all the values that can be at Path, and MessageCost that of one message.
	Cost, MessageCost uint64
	// Error says why the rule does not compile, or is "".
	Error string
	// Uncorrelated says that the rule reads oldSelf where the server cannot tell which old value that is.
	Uncorrelated, UsesOldSelf bool
	// FieldPath is the rule's fieldPath as the server reads it, or "" if it has none or a bad one.
	FieldPath string
}

// Total returns what the use adds to its schema's cost.
func (s Use) Total() uint64 { return add(s.Cost, s.MessageCost) }

// OverLimit reports whether the server refuses the rule for its own cost.
func (s Use) OverLimit() bool { return max(s.Cost, s.MessageCost) > RuleLimit }

// Total returns the cost of all the uses.
func Total(uses []Use) uint64 {
	var total uint64
	for _, use := range uses {
		total = add(total, use.Total())
	}
	return total
}

func add(a, b uint64) uint64 { return a + min(b, math.MaxUint64-a) }

func multiply(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

// Compiler compiles the rules of each distinct subtree once, with the API server's compiler. It is safe for
// concurrent use.
type Compiler struct {
	target      target
	environment func() *environment.EnvSet
	results     sync.Map
}

// NewCompiler returns a Compiler for what a server of the given Kubernetes version, such as "1.30", accepts in a new
// CRD. An empty version is [DefaultKubernetes].
func NewCompiler(kubernetes string) (*Compiler, error) {
	t, err := parseTarget(kubernetes)
	if err != nil {
		return nil, err
	}
	base := sync.OnceValue(func() *environment.EnvSet { return environment.MustBaseEnvSet(t.compatibility()) })
	return &Compiler{target: t, environment: base}, nil
}

// compiled is what is kept of the server's result: its programs are large.
type compiled struct {
	cost, messageCost, cardinality uint64
	usesOldSelf                    bool
	err, fieldPath                 string
}

type subtree struct {
	digest     uint64
	isResource bool
}

func (c *Compiler) compile(n *schema.Node, key subtree) []compiled {
	once, _ := c.results.LoadOrStore(key, sync.OnceValue(func() []compiled {
		results := make([]compiled, len(n.XValidations))
		structural, err := structuralschema.NewStructural(schema.Internalizer()(c.target.view(n, key.isResource)))
		var programs []cel.CompilationResult
		if err == nil {
			declType := model.SchemaDeclType(structural, key.isResource)
			if declType == nil {
				err = errors.New("a rule cannot read a value of no single type")
			} else {
				programs, err = cel.Compile(structural, declType, celconfig.PerCallLimit, c.environment(),
					cel.NewExpressionsEnvLoader())
			}
		}
		for i := range results {
			if err != nil {
				results[i].err = err.Error()
				continue
			}
			p := programs[i]
			results[i] = compiled{
				cost: p.MaxCost, messageCost: p.MessageExpressionMaxCost, cardinality: p.MaxCardinality,
				usesOldSelf: p.UsesOldSelf,
			}
			results[i].fieldPath = p.NormalizedRuleFieldPath
			if failure := cmp.Or(p.Error, p.MessageExpressionError); failure != nil {
				results[i].err = failure.Detail
			} else {
				results[i].err = c.target.lacks(n.XValidations[i])
			}
		}
		return results
	}))
	return once.(func() []compiled)()
}

// survey holds what one look at some schemas learns about their nodes.
type survey struct {
	*Compiler
	*Slicer
	digestOf func(*schema.Node) uint64
	sizeOf   func(*schema.Node) int
}

func (c *Compiler) newSurvey() *survey {
	return &survey{c, NewSlicer(), schema.Digester(), schema.BareSizer()}
}

// Uses returns every rule of a schema, in the order of their paths. The schema must be one that fits in a CRD: a
// rule is listed for each path that leads to it.
func (c *Compiler) Uses(root *schema.Node) []Use { return c.newSurvey().uses(root) }

func (s *survey) uses(root *schema.Node) []Use {
	var uses []Use
	var walk func(schema.Path, *schema.Node)
	walk = func(path schema.Path, n *schema.Node) {
		if len(n.XValidations) > 0 {
			uses = append(uses, s.usesAt(root, slices.Clone(path))...)
		}
		for step, child := range n.Children() {
			walk(append(path, step), child)
		}
	}
	walk(make(schema.Path, 0, 64), root)
	return uses
}

// largestToCompile keeps a subtree that stands for an astronomical schema from being expanded.
const largestToCompile = 64 << 20

// usesAt returns nil for a subtree that is too large to compile.
func (s *survey) usesAt(root *schema.Node, path schema.Path) []Use {
	n := root
	count := uint64(1)
	bounded := true
	correlated := true
	for _, step := range path {
		if step == schema.Each {
			if bound, _ := boundOf(n); bound == nil {
				bounded = false
			} else {
				count = multiply(count, uint64(max(*bound, 0)))
			}
			correlated = correlated && (n.Type != schema.Array || n.ListType() == "map")
		}
		n = n.Child(step)
	}
	isResource := len(path) == 0 || n.XEmbeddedResource
	slice := s.Slice(n, isResource)
	if s.sizeOf(slice) > largestToCompile {
		return nil
	}
	var uses []Use
	for i, result := range s.compile(slice, subtree{s.digestOf(slice), isResource}) {
		if !bounded {
			// The server then counts how many of the smallest such value fit in a request.
			count = result.cardinality
		}
		uses = append(uses, Use{
			Path: path, Node: n, Rule: n.XValidations[i], Cost: multiply(result.cost, count),
			MessageCost: result.messageCost,
			Error:       result.err, UsesOldSelf: result.usesOldSelf, Uncorrelated: result.usesOldSelf && !correlated,
			FieldPath: result.fieldPath,
		})
	}
	return uses
}

// boundOf returns the limit on the size of a list, a map or a string, and its keyword. Other types have no keyword.
func boundOf(n *schema.Node) (*int64, string) {
	switch {
	case n.Type == schema.Array:
		return n.MaxItems, "maxItems"
	case n.Elem != nil:
		return n.MaxProperties, "maxProperties"
	case n.XIntOrString, n.Type == schema.String && n.Enum == nil &&
		!slices.Contains([]string{"date", "date-time", "duration"}, n.Format):
		return n.MaxLength, "maxLength"
	}
	return nil, ""
}
