package report

import (
	"strings"
	"testing"
)

func TestInline(t *testing.T) {
	for text, want := range map[string]string{
		"objects with spec.size: 1 will be refused (in 4,024 places)": "objects with `spec.size`: 1 will be refused (in 4,024 places)",
		`the rule "a || b" is new`:                                    "the rule `\"a || b\"` is new",
		"@team see #1, www.example.com :+1:":                          "`@team` see `#1, www.example.com :+1`:",
		"[a](b) <img src=x> </details> <!-- &lt; $x$ **a** _a_":       "`[a](b) <img src=x> </details> <!-- &lt; $x$ **a** _a_`",
		"` a ``b`` \\`":        "`` ` `` a ``` ``b`` \\` ```",
		"a\n\n# b\r\x1b\u202e": "`a\\n\\n# b\\r\\x1b\\u202e`",
		"1. a":                 "`1.` a",
		"GH-1":                 "`GH-1`",
	} {
		if got := inline(text); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var sections []Section
	for _, title := range []string{"First", "Second", "Third"} {
		section := Section{Title: title, Folded: title != "First"}
		for range 300 {
			section.Items = append(section.Items, []string{strings.Repeat("`é ", 2000), "more"})
		}
		sections = append(sections, section)
	}
	got := Markdown("Title", "summary", sections)
	if len(got) > MarkdownLimit || len(got) < MarkdownLimit*9/10 {
		t.Errorf("%d bytes", len(got))
	}
	if !strings.HasSuffix(got, "<details><summary>Third (300)</summary>\n\n- and 300 more, which `--output json` lists\n\n</details>\n") {
		t.Errorf("it ends with %s", got[len(got)-300:])
	}
}
