package markdown

import "testing"

func TestProse(t *testing.T) {
	for text, want := range map[string]string{
		"See the [`a_b` guide](https://example.com/a_b#c).": "See the [`a_b` guide](https://example.com/a_b#c).",
		"`[a](https://example.com)` <b>":                    "`[a](https://example.com)` &lt;b&gt;",
		"![a](https://example.com/a.png)":                   `\![a](https://example.com/a.png)`,
		"[a](javascript:alert)":                             `\[a\](javascript:alert)`,
		"[<i>|](https://example.com)":                       "[&lt;i&gt;&#124;](https://example.com)",
		"[a](https://example.com/{{x}}) and one `":          `\[a\](https://example.com/\{\{x\}\}) and one ` + "\\`",
	} {
		if got := Prose(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
