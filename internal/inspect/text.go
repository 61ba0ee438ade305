package inspect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/crdpatch/crdpatch/pkg/diag"
)

// Style says what the destination can show. The zero value is plain ASCII.
type Style struct{ Blocks, Colour bool }

const barWidth = 24

// Text returns the account for people to read. Text from the CRD is escaped.
func (c CRD) Text(style Style) string {
	var out strings.Builder
	line := func(format string, args ...any) { out.WriteString(diag.Printable(fmt.Sprintf(format, args...)) + "\n") }
	meter := func(l Limit) {
		over := ""
		if l.Used > l.Limit {
			over = "  over"
		}
		fmt.Fprintf(&out, "  %-16s %s %4.0f%%  of %s%s\n", diag.Printable(l.Name), style.bar(l),
			100*float64(l.Used)/float64(l.Limit), diag.Number(l.Limit), over)
	}

	line("%s: %s bytes, %s of them text; %s", strings.TrimPrefix(c.Bundle+"/"+c.Name, "/"), diag.Number(c.Bytes),
		diag.Number(c.TextBytes), diag.Plural(c.Nodes, "node"))
	for _, limit := range c.Limits {
		meter(limit)
	}
	for _, cost := range c.Costs {
		if cost.Used > 0 {
			meter(cost)
		}
	}
	if len(c.Types) > 0 {
		line("  Largest Go types")
	}
	for _, part := range c.Types {
		line("  %12s  %s, %s", diag.Number(part.Bytes), part.Name, diag.Plural(part.Uses, "use"))
	}
	line("  Largest paths")
	for _, part := range c.Paths {
		line("  %12s  %s", diag.Number(part.Bytes), part.Name)
	}
	if len(c.Rules) > 0 {
		line("  Costliest CEL rules, of %s each", diag.Number(c.Rules[0].Limit))
	}
	for _, rule := range c.Rules {
		line("  %12s  %s, %s", diag.Number(rule.Cost), cmp.Or(rule.Path, "the root"), diag.Plural(rule.Places, "place"))
		line("  %12s    %s", "", diag.Abridge(rule.Rule, 80))
	}
	line("  Fitting: %s", c.GaveUp)
	if c.Fit != nil {
		for _, part := range c.Fit.Opened[:min(len(c.Fit.Opened), shown)] {
			line("  %12s  not validated: %s", diag.Number(part.Bytes), part.Path)
		}
	}
	return out.String()
}

func (s Style) bar(l Limit) string {
	share := float64(l.Used) / float64(l.Limit)
	filled := int(min(share, 1)*barWidth + 0.5)
	if !s.Blocks {
		return "[" + strings.Repeat("#", filled) + strings.Repeat(".", barWidth-filled) + "]"
	}
	bar := strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled)
	switch {
	case !s.Colour:
		return bar
	case share > 1:
		return "\x1b[31m" + bar + "\x1b[0m"
	}
	return "\x1b[32m" + bar + "\x1b[0m"
}
