package diag

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Distance returns the number of single letters by which two names differ, whatever their case.
func Distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// Nearest returns up to limit candidates that name could be a misspelling of, the nearest first.
func Nearest(name string, candidates []string, limit int) []string {
	reach := min(max(len(name)/3, 2), len(name)-1, 8)
	distances := map[string]int{}
	var near []string
	for _, candidate := range candidates {
		if _, seen := distances[candidate]; seen || lengthGap(name, candidate) > reach {
			continue
		}
		distances[candidate] = Distance(name, candidate)
		if distances[candidate] <= reach {
			near = append(near, candidate)
		}
	}
	// Two swapped letters count as two edits, so among equals the same length wins.
	slices.SortFunc(near, func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], lengthGap(name, a)-lengthGap(name, b), cmp.Compare(a, b))
	})
	return near[:min(limit, len(near))]
}

func lengthGap(a, b string) int { return max(len(a)-len(b), len(b)-len(a)) }

// DidYouMean returns a hint that offers the candidate nearest to name, or "" if none is near.
func DidYouMean(name string, candidates []string) string {
	if near := Nearest(name, candidates, 1); len(near) > 0 {
		return "did you mean " + strconv.Quote(near[0]) + "?"
	}
	return ""
}

// Printable escapes every character with which text could command a terminal. Line feeds and tabs stay.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Number returns n with a comma between thousands.
func Number[N int | int64 | uint64](n N) string {
	if n < 0 {
		return "-" + Number(uint64(-n))
	}
	digits := strconv.FormatUint(uint64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural returns "1 rule" or "2 rules".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Abridge returns text on one line of at most limit characters.
func Abridge(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		return string(runes[:limit-3]) + "..."
	}
	return string(runes)
}

// Clip returns the first limit characters of text, and "..." if there are more.
func Clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "..."
	}
	return text
}

// Some returns the first few names, and the number of the others.
func Some(names []string) string {
	const shown = 5
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:shown], ", ") + " and " + Number(len(names)-shown) + " more"
}
