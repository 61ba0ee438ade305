package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// automaton is the deterministic form of an expression, built as far as it is walked.
type automaton struct {
	program *syntax.Prog
	states  map[string]*state
}

type state struct {
	// threads are the instructions that wait for the next character.
	threads []uint32
	// previous stands for the last character, as far as ^, $ and \b can tell.
	previous rune
	// matched says that a match lies behind, and accepts that the string matches if it ends here.
	matched, accepts bool
	next             map[rune]*state
}

// edge is the character before the start and after the end of a string.
const edge = -1

func newAutomaton(expression string) (*automaton, error) {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	return &automaton{program, map[string]*state{}}, err
}

func (a *automaton) start() *state {
	const matched = false
	return a.state(nil, edge, matched)
}

func (a *automaton) state(threads []uint32, previous rune, matched bool) *state {
	var key []byte
	if !matched {
		key = binary.AppendVarint(key, int64(previous))
		for _, pc := range threads {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	s := a.states[string(key)]
	if s == nil {
		s = &state{threads: threads, previous: previous, matched: matched, next: map[rune]*state{}}
		_, ends := a.advance(s, edge)
		s.accepts, a.states[string(key)] = matched || ends, s
	}
	return s
}

func (a *automaton) step(s *state, r rune) *state {
	if s.matched {
		return s
	}
	if s.next[r] == nil {
		threads, matched := a.advance(s, r)
		s.next[r] = a.state(threads, class(r), matched)
	}
	return s.next[r]
}

// advance returns the threads that are left after r, and whether a match ends just before r.
func (a *automaton) advance(s *state, r rune) (threads []uint32, matched bool) {
	seen := make([]bool, len(a.program.Inst))
	// A match may start anywhere.
	stack := append(slices.Clone(s.threads), uint32(a.program.Start))
	for len(stack) > 0 {
		pc := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return nil, true
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^syntax.EmptyOpContext(s.previous, r) == 0 {
				stack = append(stack, inst.Out)
			}
		case syntax.InstFail:
		default:
			if inst.MatchRune(r) {
				threads = append(threads, inst.Out)
			}
		}
	}
	slices.Sort(threads)
	return slices.Compact(threads), false
}

func class(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

// alphabet returns one character for each set of characters that the automata cannot tell apart, the most readable
// first.
func alphabet(automata ...*automaton) []rune {
	const afterSurrogates = 0xE000
	starts := []rune{
		0, '\n', '\n' + 1, ' ', '!', '-', '0', '9' + 1, 'A', 'Z' + 1, '_', '_' + 1, 'a', 'z' + 1, afterSurrogates,
	}
	var tests []*syntax.Inst
	for _, a := range automata {
		for i := range a.program.Inst {
			inst := &a.program.Inst[i]
			// A counted repetition copies an instruction, but not its characters.
			if len(inst.Rune) == 0 || slices.ContainsFunc(tests, func(t *syntax.Inst) bool {
				return t.Arg == inst.Arg && slices.Equal(t.Rune, inst.Rune)
			}) {
				continue
			}
			tests = append(tests, inst)
			for _, r := range inst.Rune {
				starts = append(starts, r, r+1)
				for folded := unicode.SimpleFold(r); len(inst.Rune) == 1 &&
					folded != r; folded = unicode.SimpleFold(folded) {
					starts = append(starts, folded, folded+1)
				}
			}
		}
	}
	slices.SortFunc(starts, func(a, b rune) int { return rank(a) - rank(b) })
	seen := map[string]bool{}
	return slices.DeleteFunc(starts, func(r rune) bool {
		signature := []byte{byte(class(r))}
		for _, inst := range tests {
			signature = append(signature, 0)
			if inst.MatchRune(r) {
				signature[len(signature)-1] = 1
			}
		}
		if !utf8.ValidRune(r) || seen[string(signature)] {
			return true
		}
		seen[string(signature)] = true
		return false
	})
}

func rank(r rune) int {
	tiers := []bool{
		'a' <= r && r <= 'z', '0' <= r && r <= '9', 'A' <= r && r <= 'Z', r == '-', ' ' < r && r <= '~',
		unicode.IsPrint(r), true,
	}
	return slices.Index(tiers, true)<<24 + int(r)
}
