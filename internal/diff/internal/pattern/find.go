// Package pattern finds a string that one regular expression matches and another does not, or proves that there is
// none. Expressions are Go's and match anywhere in the string, as in the API server.
package pattern

import (
	"errors"
	"slices"
	"strings"
)

// Query describes a set of strings.
type Query struct {
	// Match must match, and Avoid must not. An empty one asks nothing.
	Match, Avoid string
	// The bounds count characters, and include their ends.
	MinLength, MaxLength int64
}

// The errors of Find, beside those of a malformed expression.
var (
	ErrNone     = errors.New("there is no such string")
	ErrTooLarge = errors.New("the search is too large")
)

// The limits keep one search to a fraction of a second: an automaton can be exponentially larger than its expression.
const (
	maxSteps  = 1_000_000
	maxStates = 4_000
	maxLength = 1 << 22
)

// Find returns a shortest string of the set, in letters and digits where it has the choice.
func Find(q Query) (string, error) {
	switch {
	case q.MinLength > q.MaxLength || q.MaxLength < 0:
		return "", ErrNone
	case q.MinLength > maxLength:
		return "", ErrTooLarge
	case q.Match == "" && q.Avoid == "":
		return strings.Repeat("a", int(max(q.MinLength, 0))), nil
	}
	const nothing = `[^\x00-\x{10FFFF}]`
	if q.Avoid == "" {
		q.Avoid = nothing
	}
	match, err := newAutomaton(q.Match)
	if err != nil {
		return "", err
	}
	avoid, err := newAutomaton(q.Avoid)
	if err != nil {
		return "", err
	}
	return search(q, match, avoid)
}

// search goes breadth first through the product of the two automata.
func search(q Query, match, avoid *automaton) (string, error) {
	type position struct {
		match, avoid *state
		// length stops counting at the minimum, beyond which the first visit is the best.
		length int64
	}
	type visit struct {
		position
		from   int
		last   rune
		length int64
	}
	letters := alphabet(match, avoid)
	queue := []visit{{match: match.start(), avoid: avoid.start()}}
	seen := map[position]bool{queue[0].position: true}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		if at.length >= q.MinLength && at.match.accepts && !at.avoid.accepts {
			var text []rune
			for ; at.length > 0; at = queue[at.from] {
				text = append(text, at.last)
			}
			slices.Reverse(text)
			return string(text), nil
		}
		if i*len(letters) > maxSteps || len(match.states)+len(avoid.states) > maxStates {
			return "", ErrTooLarge
		}
		if at.length == q.MaxLength || at.avoid.matched {
			continue
		}
		for _, r := range letters {
			next := position{match.step(at.match, r), avoid.step(at.avoid, r), min(at.length+1, q.MinLength)}
			if !seen[next] {
				seen[next] = true
				queue = append(queue, visit{next, i, r, at.length + 1})
			}
		}
	}
	return "", ErrNone
}
