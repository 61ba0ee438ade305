package verify

import (
	"encoding/json"
	"strconv"
	"strings"
)

// withoutValue takes the offending value, which may be a secret, out of a server's "Problem: value: detail".
func withoutValue(message string) string {
	problem, rest, _ := strings.Cut(message, ": ")
	value := leadingValue(rest)
	detail, hasDetail := strings.CutPrefix(rest[len(value):], ": ")
	switch {
	case value == rest:
		return problem
	case !hasDetail:
		return message // The server has left the value out itself.
	}
	if _, after, found := strings.Cut(detail, " in body "); found {
		// A value of the wrong format is quoted again.
		return strings.TrimSuffix(after, ": "+value)
	}
	return problem + ": " + detail
}

// leadingValue returns the start of text that is a value as the server writes it: a Go string, or else JSON.
func leadingValue(text string) string {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		return quoted
	}
	var value json.RawMessage
	if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
		return ""
	}
	return string(value)
}
